#include "toolchain/ir/globals.hpp"

#include <bit>
#include <cctype>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// Empty if the name can stay.
std::string ptx_spelling(std::string_view printed_name) {
  const std::string bytes = unescaped(unquoted(printed_name));
  std::string_view name = bytes;
  // This byte only tells the back end to add no prefix.
  consume(name, "\1");
  std::string spelling;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0 || letter == '_' || letter == '$') {
      spelling.push_back(static_cast<char>(letter));
    } else {
      spelling += letter == '.' ? "_$_" : fmt::format("_${:02X}", letter);
    }
  }
  if (spelling == name) {
    return "";
  }
  return std::isdigit(static_cast<unsigned char>(spelling[0])) != 0 ? "_" + spelling : spelling;
}

} // namespace

void resolve_weak_references(module &code) {
  replacement_map nulls;
  for (entity &each : code.entities()) {
    if (each.is != entity::kind::other && each.linkage() == "extern_weak") {
      nulls[each.name] = "null";
      code.remove(each);
    }
  }
  code.replace(nulls);
}

void respell_exported_names(module &code) {
  replacement_map new_names;
  for (entity &each : code.entities()) {
    // A kernel is launched by its name, so there an error is better than a surprise.
    if (each.is == entity::kind::other || each.is_local() || each.has_keyword("ptx_kernel") ||
        unquoted(each.name).starts_with("llvm.")) {
      continue;
    }
    std::string spelling = ptx_spelling(each.name);
    if (spelling.empty()) {
      continue;
    }
    while (code.find(spelling) != nullptr) {
      spelling.push_back('$');
    }
    // A bare `comdat` means the one that has the global's name.
    each.head = replace_words(each.head, [&](std::string_view word) {
      return word == "comdat" ? std::optional("comdat($" + each.name + ")") : std::nullopt;
    });
    new_names[each.name] = "@" + spelling;
  }
  code.replace(new_names);
}

void wrap_odd_integers(module &code) {
  for (entity &each : code.entities()) {
    std::string_view rest = each.head;
    std::string_view keyword;
    while (each.is == entity::kind::variable && !rest.empty() && keyword != "global" &&
           keyword != "constant") {
      keyword = consume_word(rest);
    }
    const std::string_view definition = rest.substr(0, find_outside(rest, ","));
    std::string_view type = definition;
    const bool is_vector = consume(type, "<");
    const uint64_t bits = is_vector || consume(type, "i") ? consume_number(type) : 0;
    const bool is_odd = is_vector
                            ? type.starts_with(" x i1>")
                            : bits > 1 && (!std::has_single_bit(bits) || bits < 8 || bits > 128);
    if (keyword.empty() || !is_odd) {
      continue;
    }
    const std::string value = is_vector
                                  ? fmt::format("i{0} bitcast ({1} to i{0})", bits, definition)
                                  : std::string(definition);
    // This keyword keeps the optimiser from taking the struct apart again.
    const bool may_be_split = each.is_local() && !each.has_keyword("externally_initialized");
    each.head =
        fmt::format("{}{}{} {{ i{} }}{}{}",
                    each.head.substr(0, each.head.size() - rest.size() - keyword.size() - 1),
                    may_be_split ? "externally_initialized " : "", keyword, bits,
                    each.is_declaration() ? "" : fmt::format(" {{ {} }}", value),
                    rest.substr(definition.size()));
  }
}

} // namespace ptxrt::toolchain::ir
