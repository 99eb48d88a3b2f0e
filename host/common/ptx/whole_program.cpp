#include "ptx/whole_program.hpp"

#include "ptx/text.hpp"

#include <algorithm>

namespace ptxrt::ptx {
namespace {

/// Removes a span, and keeps every later line at its number.
text_edit erasure(std::string_view span) {
  return {span, std::string(std::ranges::count(span, '\n'), '\n')};
}

/// From the token at the start of `start` to the next `closer`.
token_span tokens_until(const outline &code, std::string_view start, std::string_view closer) {
  const token_span all = code.tokens();
  const auto first = std::ranges::lower_bound(all, start.begin(), {},
                                              [](const token &word) { return word.text.begin(); });
  const auto last = std::ranges::find(first, all.end(), closer, &token::text);
  return {first, last == all.end() ? last : last + 1};
}

/// DWARF refers to places by their offsets in a section, which joining would move. Only
/// `.debug_str` stays, as `.loc` names inlined functions by its labels, which get `suffix`.
std::string with_line_tables_only(const outline &code, std::string_view suffix) {
  std::vector<text_edit> edits;
  name_set labels;
  std::vector<token> kept;
  for (token_span rest = code.tokens(); !rest.empty();) {
    const bool is_section = rest.front().text == ".section" && rest.size() > 1;
    const token_span part = is_section ? tokens_until(code, rest.front().text, "}") : rest.first(1);
    rest = rest.subspan(part.size());
    if (is_section && part[1].text != ".debug_str") {
      edits.push_back(erasure(text_between(part.front(), part.back())));
      continue;
    }
    kept.insert(kept.end(), part.begin(), part.end());
    for (size_t at = 1; at < part.size(); ++at) {
      if (part[at].text == ":") {
        labels.insert(part[at - 1].text);
      }
    }
  }
  std::ranges::move(renamings(kept, labels, suffix), std::back_inserter(edits));
  return edited(code.source(), std::move(edits));
}

std::string prototype_of(const function &item, linkage linked) {
  // Directives such as `.maxntid` may stand only before a body.
  const size_t end = item.head.rfind(')');
  return fmt::format("{}{};\n",
                     linked == linkage::visible ? ".visible "
                     : linked == linkage::weak  ? ".weak "
                                                : "",
                     item.is_kernel && end != std::string_view::npos ? item.head.substr(0, end + 1)
                                                                     : item.head);
}

/// Declares each defined function once, ahead of all inputs.
std::string with_prototypes_first(const outline &image) {
  std::vector<text_edit> edits;
  std::string prototypes = "\n";
  for (const function &item : image.functions) {
    const function &definition = *image.find_function(item.name);
    if (!definition.body || (item.is_kernel && item.linkage_spans.size() == 1)) {
      continue;
    }
    prototypes += prototype_of(item, definition.linked);
    for (const std::string_view start : item.linkage_spans) {
      if (!item.body || start.data() != item.text.data()) {
        const token_span words = tokens_until(image, start, ";");
        edits.push_back(erasure(text_between(words.front(), words.back())));
      }
    }
  }
  edits.push_back({image.header().substr(image.header().size()), std::move(prototypes)});
  return edited(image.source(), std::move(edits));
}

} // namespace

std::string link_whole_program(std::vector<link_input> inputs) {
  if (inputs.size() == 1) {
    return inputs[0].code.source();
  }
  for (size_t index = 0; index < inputs.size(); ++index) {
    outline &code = inputs[index].code;
    if (!code.sections.empty()) {
      code = outline(with_line_tables_only(code, fmt::format("$unit{}", index + 1)));
    }
  }
  return with_prototypes_first(outline(link(inputs, [](std::string_view) { return true; })));
}

} // namespace ptxrt::ptx
