// Reads IR's own types. They give layouts, and tell integers from floats and pointers, but have no
// signs, no names of members, and nothing about what a pointer points at.
#include "toolchain/support/text.hpp"
#include "toolchain/types/ir_text.hpp"

#include <bit>

namespace ptxrt::toolchain {
namespace {

struct aligned_type {
  source_type type;
  uint64_t alignment = 1;
};

bool is_only_bytes(const source_type &type) {
  const source_type &inner = type.innermost();
  return inner.is_byte() ||
         (inner.is_aggregate() && std::ranges::all_of(inner.members, is_only_bytes, [](auto &each) {
            return std::cref(*each.type);
          }));
}

/// Lays types out as NVPTX's data layout does. Each function takes what it reads off `text`.
class ir_type_reader {
public:
  explicit ir_type_reader(const ir_text &ir) : ir_(ir) {}

  aligned_type read(std::string_view &text) const {
    if (consume(text, "<{")) {
      aligned_type packed = read_struct(text, true);
      consume(text, ">");
      return packed;
    }
    if (consume(text, "{")) {
      return read_struct(text, false);
    }
    if (text.starts_with('[') || text.starts_with('<')) {
      return read_sequence(text);
    }
    if (consume(text, "%")) {
      return read_named(text);
    }
    source_type scalar = read_scalar(text);
    const uint64_t alignment = std::max<uint64_t>(scalar.size, 1);
    return {std::move(scalar), alignment};
  }

private:
  static std::string_view read_word(std::string_view &text) {
    const std::string_view word =
        text.substr(0, text.starts_with('"') ? text.find('"', 1) + 1 : text.find_first_of(" ,)]>"));
    text.remove_prefix(word.size());
    return word;
  }

  static source_type read_scalar(std::string_view &text) {
    static const std::map<std::string_view, std::string_view> numbers = {
        {"i1", "bool"},  {"i8", "i8"},       {"i16", "i16"},   {"i32", "i32"},   {"i64", "i64"},
        {"half", "f16"}, {"bfloat", "bf16"}, {"float", "f32"}, {"double", "f64"}};
    const std::string name(read_word(text));
    if (name == "ptr") {
      text = text.starts_with(" addrspace(") ? after(text, ")") : text;
      source_type pointer = pointer_type(share({}));
      pointer.name = name;
      return pointer;
    }
    const auto found = numbers.find(name);
    if (found == numbers.end()) {
      return {.name = name, .size = name == "i128" || name == "fp128" ? 16U : 0U};
    }
    const scalar_type &number = scalar_type::named(found->second);
    return {.form = source_type::kind::number,
            .name = name,
            .size = number.size,
            .number = &number,
            .is_signless = number.kind == 'i',
            .is_address = name == "i64",
            .is_storage = name == "i8"};
  }

  aligned_type read_sequence(std::string_view &text) const {
    const bool is_vector = text.starts_with('<');
    text.remove_prefix(1);
    const uint64_t count = consume_number(text);
    consume(text, " x ");
    aligned_type result = read(text);
    consume(text, is_vector ? ">" : "]");
    result.type = array_type(share(std::move(result.type)), count);
    if (is_vector) {
      result.type.size = result.alignment = std::bit_ceil(result.type.size);
    }
    return result;
  }

  aligned_type read_struct(std::string_view &text, bool is_packed) const {
    aligned_type result = {{.form = source_type::kind::structure, .name = "struct"}};
    uint64_t &size = result.type.size;
    while (!consume(text, " }") && !consume(text, "}") &&
           (consume(text, " ") || consume(text, ", "))) {
      auto [type, alignment] = read(text);
      alignment = is_packed ? 1 : alignment;
      result.alignment = std::max(result.alignment, alignment);
      const uint64_t offset = ptx::align_up(size, alignment);
      size = offset + type.size;
      const bool may_be_padding =
          offset != 0 && type.form == source_type::kind::array && type.target->is_byte();
      result.type.members.push_back({"", share(std::move(type)), offset * 8, 0, may_be_padding});
    }
    size = ptx::align_up(size, result.alignment);
    return result;
  }

  aligned_type read_named(std::string_view &text) const {
    std::string_view name = read_word(text);
    const auto found = ir_.struct_bodies.find(name);
    std::string_view body = found == ir_.struct_bodies.end() ? "" : found->second;
    aligned_type result = read(body);
    if (consume(name, "\"")) {
      name.remove_suffix(1);
    }
    // clang gives a union the type of one of its members.
    if (consume(name, "union.")) {
      result.type = {.size = result.type.size};
    }
    consume(name, "struct.");
    result.type.name = name;
    result.type = with_narrow_floats(std::move(result.type));
    return result;
  }

  const ir_text &ir_;
};

/// Front ends use bytes, and for a parameter any array of integers, as storage for another type.
/// Such a type becomes opaque.
type_ref opaque_if_storage(source_type type, bool is_parameter) {
  const bool is_storage = type.is_aggregate() &&
                          (is_only_bytes(type) || (is_parameter && type.innermost().is_signless));
  return share(is_storage ? source_type{.name = type.name, .size = type.size} : std::move(type));
}

std::vector<typed_name> ir_parameters(std::string_view line, const ir_type_reader &reader) {
  std::vector<typed_name> parameters;
  // The list ends where its brackets are balanced.
  const std::string_view list = after(line, "(");
  size_t end = 0;
  for (int depth = 1; end < list.size(); ++end) {
    depth += static_cast<int>(list[end] == '(') - static_cast<int>(list[end] == ')');
    if (depth == 0) {
      break;
    }
  }
  for (const std::string &text : split_outside(list.substr(0, end), ',', "([{<", ")]}>")) {
    std::string_view type =
        text.find("byval(") == std::string::npos ? std::string_view(text) : after(text, "byval(");
    parameters.push_back({.type = opaque_if_storage(reader.read(type).type, true)});
  }
  return parameters;
}

} // namespace

program_types read_ir_types(std::string_view text) {
  const ir_text ir(text);
  program_types types;
  add_metadata_types(ir, types);
  const ir_type_reader reader(ir);
  for (const std::string_view line : ir.kernels) {
    types.add_kernel(line.substr(0, line.find('(')), ir_parameters(line, reader));
  }
  for (const std::string_view line : ir.variables) {
    std::string_view rest =
        after(line, line.find(" global ") < line.find(" constant ") ? " global " : " constant ");
    source_type type = reader.read(rest).type;
    // A variable that holds an address is a `ptr`.
    type.is_address = false;
    types.add_variable(line.substr(0, line.find(' ')), opaque_if_storage(std::move(type), false));
  }
  return types;
}

} // namespace ptxrt::toolchain
