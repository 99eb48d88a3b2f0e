#include "ptx/text.hpp"

#include <algorithm>

namespace ptxrt::ptx {

std::string edited(std::string_view text, std::vector<text_edit> edits) {
  std::ranges::sort(edits, {}, [](const text_edit &edit) {
    return std::pair(edit.span.data(), edit.span.size());
  });
  std::string result;
  for (const auto &[span, replacement] : edits) {
    const size_t start = span.data() - text.data();
    result.append(text.substr(0, start)).append(replacement);
    text.remove_prefix(start + span.size());
  }
  return result.append(text);
}

std::vector<text_edit> renamings(token_span tokens, const name_set &names,
                                 std::string_view suffix) {
  std::vector<text_edit> edits;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const token &word = tokens[at];
    // `r<4>` declares `r0` to `r3`, which keep their names.
    const bool is_stem = at + 1 < tokens.size() && tokens[at + 1].text == "<";
    if (word.kind == token_kind::name && names.contains(word.text) && !is_stem &&
        !is_opcode(tokens, at)) {
      edits.push_back({word.text.substr(word.text.size()), std::string(suffix)});
    }
  }
  return edits;
}

std::string unused_suffix(std::string_view stem, const std::vector<std::string_view> &texts) {
  constexpr size_t max_digits = 10;
  name_set taken;
  for (const std::string_view text : texts) {
    for (size_t at = text.find(stem); at != std::string_view::npos; at = text.find(stem, at + 1)) {
      const std::string_view after = text.substr(at + stem.size(), max_digits);
      const size_t digits = std::min(after.find_first_not_of("0123456789"), after.size());
      for (size_t size = 0; size <= digits; ++size) {
        taken.insert(after.substr(0, size));
      }
    }
  }
  std::string number;
  for (size_t next = 2; taken.contains(number); ++next) {
    number = std::to_string(next);
  }
  return std::string(stem) + number;
}

} // namespace ptxrt::ptx
