#include "ptx/link.hpp"

#include "ptx/link_symbols.hpp"
#include "ptx/text.hpp"
#include "strings.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace ptxrt::ptx {
namespace {

constexpr std::string_view image_mark = "// Linked by ptxrt\n";
constexpr std::string_view input_mark = "// ptxrt input: ";

/// PTX is ASCII, even in comments.
std::string printable(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    text += letter >= ' ' && letter <= '~' ? std::string(1, letter)
                                           : fmt::format("\\x{:02X}", static_cast<uint8_t>(letter));
  }
  return text;
}

/// Gives a declared function a body that traps.
void add_stub(const function &item, std::vector<text_edit> &edits) {
  if (item.linked == linkage::external) {
    edits.push_back({item.text.substr(0, std::string_view(".extern").size()), ""});
  }
  edits.push_back({item.text.substr(item.text.size() - 1), "{ trap; }"});
}

/// Each input counts its source files from 1. Returns the first number that is then free.
uint64_t renumber_files(token_span tokens, uint64_t next, std::vector<text_edit> &edits) {
  std::map<uint64_t, uint64_t> numbers;
  for (size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view before = tokens[at - 1].text;
    const std::string_view digits = tokens[at].text;
    const bool names_file = before == ".file" || before == ".loc" || before == "inlined_at";
    if (const auto number = names_file ? to_number<uint64_t>(digits) : std::nullopt) {
      const uint64_t fresh = numbers.try_emplace(*number, next + numbers.size()).first->second;
      edits.push_back({digits, std::to_string(fresh)});
    }
  }
  return next + numbers.size();
}

/// A header with the highest version and target of any input.
std::string common_header(std::span<const link_input> inputs) {
  const outline *newest = &inputs[0].code;
  uint32_t version = 0;
  for (const auto &[name, code] : inputs) {
    version = std::max(version, code.version);
    if (std::pair(code.architecture, code.target) >
        std::pair(newest->architecture, newest->target)) {
      newest = &code;
    }
  }
  return fmt::format(".version {}.{}\n.target {}\n.address_size {}\n", version / 10, version % 10,
                     newest->target, newest->address_size);
}

std::string input_line(size_t line, std::string_view image) {
  std::string_view input;
  size_t first_line = 1;
  for (size_t at = 1; at < line && !image.empty(); ++at) {
    const std::string_view text = image.substr(0, image.find('\n'));
    if (text.starts_with(input_mark)) {
      input = text.substr(input_mark.size());
      first_line = at + 1;
    }
    image.remove_prefix(std::min(text.size() + 1, image.size()));
  }
  return first_line == 1 ? std::to_string(line)
                         : fmt::format("{} of {}", line - first_line + 1, input);
}

} // namespace

std::string link(std::span<const link_input> inputs, const provided_functions &is_provided) {
  const std::vector<link_changes> changes = resolve_symbols(inputs, is_provided);
  std::vector<std::string_view> sources;
  for (const link_input &input : inputs) {
    sources.emplace_back(input.code.source());
  }
  const std::string stem = unused_suffix("$input", sources);

  std::string image = std::string(image_mark) + common_header(inputs);
  uint64_t next_file = 1;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const outline &code = inputs[index].code;
    const std::string_view header = code.header();
    const token_span tokens(
        std::ranges::find_if(code.tokens(),
                             [&](const token &word) { return word.text.begin() >= header.end(); }),
        code.tokens().end());
    const std::string suffix = fmt::format("{}_{}", stem, index + 1);
    std::vector<text_edit> edits = renamings(tokens, changes[index].clashing, suffix);
    edits.push_back({header, std::string(std::ranges::count(header, '\n'), '\n')});
    // As in nvlink, an overridden definition stays under another name, and loses its uses.
    for (const std::string_view name : changes[index].overridden) {
      edits.push_back({name.substr(name.size()), suffix});
    }
    for (const function *item : changes[index].unreferenced) {
      add_stub(*item, edits);
    }
    next_file = renumber_files(tokens, next_file, edits);
    image += fmt::format("{}{}\n{}\n", input_mark, printable(inputs[index].name),
                         edited(code.source(), std::move(edits)));
  }
  return image;
}

bool is_linked_image(std::string_view text) { return text.starts_with(image_mark); }

std::string with_stubs(const outline &code, const provided_functions &is_provided) {
  std::vector<text_edit> edits;
  for (const function &item : code.functions) {
    if (!item.body && !item.is_kernel && code.find_function(item.name) == &item &&
        !is_provided(item.name)) {
      add_stub(item, edits);
    }
  }
  // A definition may follow an `.extern`, so variables are appended, which moves no line.
  std::string text = edited(code.source(), std::move(edits));
  for (const declaration &item : code.variables) {
    if (item.is_extern && !is_dynamic_shared(item)) {
      const char *where = item.where == space::shared     ? ".shared"
                          : item.where == space::constant ? ".const"
                                                          : ".global";
      text += fmt::format("\n{} {} {}[{}];", where, item.element.name, item.name,
                          std::max<uint64_t>(item.count, 1));
    }
  }
  return text;
}

std::string with_input_lines(std::string_view message, std::string_view image) {
  constexpr std::string_view lead = "PTX line ";
  std::string result;
  while (is_linked_image(image) && message.find(lead) != std::string_view::npos) {
    const size_t start = message.find(lead) + lead.size();
    size_t line = 0;
    const auto [end, problem] = std::from_chars(message.begin() + start, message.end(), line);
    result.append(message.substr(0, start))
        .append(problem == std::errc() ? input_line(line, image) : "");
    message.remove_prefix(problem == std::errc() ? end - message.begin() : start);
  }
  return result.append(message);
}

} // namespace ptxrt::ptx
