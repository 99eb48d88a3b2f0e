// Reads debug metadata, whose nodes look like `!DIBasicType(name: "int", size: 32)`.
#include "toolchain/support/text.hpp"
#include "toolchain/types/debug_info.hpp"
#include "toolchain/types/ir_text.hpp"

namespace ptxrt::toolchain {
namespace {

uint64_t dwarf_code_named(std::string_view wanted) {
  static const std::unordered_map<std::string_view, uint64_t> codes = {
#define HANDLE_DW_TAG(code, name, ...) {"DW_TAG_" #name, code},
#define HANDLE_DW_ATE(code, name, ...) {"DW_ATE_" #name, code},
#include <llvm/BinaryFormat/Dwarf.def>
  };
  const auto found = codes.find(wanted);
  return found == codes.end() ? 0 : found->second;
}

entry_id to_id(std::string_view text) {
  return consume(text, "!") ? entry_id(consume_number(text)) : std::nullopt;
}

/// A string has no escapes but \HH, which a quote needs too.
std::string unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::optional<uint8_t> byte =
        text.starts_with('\\') ? to_number<uint8_t>(text.substr(1, 2), 16) : std::nullopt;
    result.push_back(byte ? static_cast<char>(*byte) : text[0]);
    text.remove_prefix(byte ? 3 : 1);
  }
  return result;
}

class metadata_node {
public:
  metadata_node(const ir_text &ir, entry_id id) {
    if (const auto found = ir.metadata.find(id.value_or(UINT64_MAX)); found != ir.metadata.end()) {
      text_ = found->second;
    }
  }

  bool is(std::string_view kind) const { return text_.starts_with(kind); }

  /// Empty if the node has no such field.
  std::string_view field(std::string_view key) const {
    for (std::string_view rest = after(text_, "("); !rest.empty(); rest = after(rest, ", ")) {
      const bool is_wanted = rest.substr(0, rest.find(':')) == key;
      rest = after(rest, ": ");
      const bool is_quoted = consume(rest, "\"");
      const std::string_view value = rest.substr(0, rest.find_first_of(is_quoted ? "\"" : ",)"));
      if (is_wanted) {
        return value;
      }
      rest.remove_prefix(value.size());
    }
    return {};
  }

  uint64_t number(std::string_view key) const {
    return to_number<uint64_t>(field(key)).value_or(0);
  }
  entry_id link(std::string_view key) const { return to_id(field(key)); }
  bool has_flag(std::string_view flag) const {
    return field("flags").find(flag) != std::string_view::npos;
  }

  /// Of a tuple, such as `!{null, !7}`.
  std::vector<entry_id> items() const {
    std::vector<entry_id> ids;
    if (is("!{") && !is("!{}")) {
      for (const std::string &item : split(text_.substr(2), ",")) {
        ids.push_back(to_id(item));
      }
    }
    return ids;
  }

private:
  std::string_view text_;
};

debug_entry entry_from_metadata(const ir_text &ir, uint64_t id) {
  const metadata_node node(ir, id);
  debug_entry entry = {.tag = dwarf_code_named(node.field("tag")),
                       .name = unescaped(node.field("name")),
                       .type = node.link("baseType"),
                       .size = node.number("size") / 8,
                       .encoding = dwarf_code_named(node.field("encoding")),
                       .bit_offset = node.number("offset"),
                       .bit_count = node.has_flag("DIFlagBitField") ? node.number("size") : 0,
                       .count = node.number("count"),
                       .is_declaration =
                           node.has_flag("DIFlagFwdDecl") || node.has_flag("DIFlagStaticMember"),
                       .is_virtual = node.has_flag("DIFlagVirtual")};
  if (entry.tag == 0 && node.is("!DIBasicType")) {
    entry.tag = DW_TAG_base_type;
  } else if (node.is("!DISubroutineType")) {
    entry.tag = DW_TAG_subroutine_type;
  }
  for (const entry_id child : metadata_node(ir, node.link("elements")).items()) {
    entry.children.push_back(child.value_or(UINT64_MAX));
  }
  return entry;
}

/// By the subprogram, and the place among its parameters, from 1.
std::map<std::pair<entry_id, uint64_t>, std::string_view> parameter_names(const ir_text &ir) {
  std::map<std::pair<entry_id, uint64_t>, std::string_view> names;
  for (const auto &[id, text] : ir.metadata) {
    if (text.starts_with("!DILocalVariable")) {
      const metadata_node node(ir, id);
      names[{node.link("scope"), node.number("arg")}] = node.field("name");
    }
  }
  return names;
}

/// The node that a definition's `!dbg` names.
entry_id attached_node(std::string_view line) {
  const size_t at = line.rfind(" !dbg ");
  return at == std::string_view::npos ? std::nullopt : to_id(after(line.substr(at), " !dbg "));
}

} // namespace

void add_metadata_types(const ir_text &ir, program_types &types) {
  const entry_lookup lookup = [&](uint64_t id) { return entry_from_metadata(ir, id); };
  auto names = parameter_names(ir);
  for (const std::string_view line : ir.kernels) {
    const entry_id subprogram = attached_node(line);
    const metadata_node prototype(ir, metadata_node(ir, subprogram).link("type"));
    // The result comes first.
    const std::vector<entry_id> list = metadata_node(ir, prototype.link("types")).items();
    std::vector<typed_name> parameters;
    for (size_t index = 1; index < list.size(); ++index) {
      parameters.push_back(
          {unescaped(names[{subprogram, index}]), type_from_debug_info(list[index], lookup)});
    }
    types.add_kernel(line.substr(0, line.find('(')), std::move(parameters));
  }
  for (const std::string_view line : ir.variables) {
    const metadata_node variable(ir, metadata_node(ir, attached_node(line)).link("var"));
    if (const entry_id type = variable.link("type")) {
      types.add_variable(line.substr(0, line.find(' ')), type_from_debug_info(type, lookup));
    }
  }
}

} // namespace ptxrt::toolchain
