#include "toolchain/types/source_type.hpp"

#include "strings.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain {

bool source_type::is_byte() const {
  return form == kind::number && size == 1 && number->kind != 'b';
}

const source_type &source_type::innermost() const {
  return form == kind::array ? target->innermost() : *this;
}

bool source_type::holds_pointer() const {
  const source_type &inner = innermost();
  return inner.form == kind::pointer ||
         std::ranges::any_of(inner.members, &source_type::holds_pointer, &member::type);
}

source_type number_type(std::string name, char kind, uint64_t size) {
  for (const scalar_type &each : scalar_type::all()) {
    if (each.kind == kind && each.size == size) {
      const scalar_type &number = name == "__bf16" ? scalar_type::named("bf16") : each;
      return {source_type::kind::number, std::move(name), size, &number};
    }
  }
  return {.name = std::move(name), .size = size};
}

source_type pointer_type(type_ref target, uint64_t size) {
  return {.form = source_type::kind::pointer,
          .name = to_declaration(*target, "*"),
          .size = size,
          .target = std::move(target)};
}

source_type array_type(type_ref element_type, uint64_t count) {
  std::string name = element_type->name;
  name.insert(element_type->form == source_type::kind::array ? std::min(name.find('['), name.size())
                                                             : name.size(),
              fmt::format("[{}]", count));
  return {.form = source_type::kind::array,
          .name = std::move(name),
          .size = element_type->size * count,
          .target = std::move(element_type),
          .count = count};
}

source_type with_narrow_floats(source_type type) {
  if (type.name != "__half" && type.name != "__nv_bfloat16") {
    return type;
  }
  const scalar_type &number = scalar_type::named(type.name == "__half" ? "f16" : "bf16");
  return {source_type::kind::number, type.name, number.size, &number};
}

type_ref share(source_type type) { return std::make_shared<const source_type>(std::move(type)); }

std::string to_spec(const source_type &type) {
  using enum source_type::kind;
  if (type.form == opaque) {
    return fmt::format("{} bytes", type.size);
  }
  if (type.form == number) {
    return std::string(type.number->name);
  }
  if (type.form == pointer) {
    return type.target->form == opaque ? "pointer" : "pointer to " + to_spec(*type.target);
  }
  if (type.form == array) {
    std::string extents;
    for (const source_type *level = &type; level->form == array; level = level->target.get()) {
      extents += fmt::format("[{}]", level->count);
    }
    return to_spec(type.innermost()) + extents;
  }
  return fmt::format(
      "{}({})", type.form == structure ? "struct" : "union",
      join(type.members, "; ", [](const member &each) { return to_spec(*each.type); }));
}

std::string to_declaration(const source_type &type, std::string_view name) {
  if (name.empty()) {
    return type.name;
  }
  const bool is_array = type.form == source_type::kind::array && type.name.ends_with(']');
  const size_t extents = is_array && name != "*" ? type.name.find('[') : type.name.size();
  const std::string front = type.name.substr(0, extents);
  return fmt::format("{}{}{}{}", front, front.ends_with('*') ? "" : " ", name,
                     type.name.substr(extents));
}

} // namespace ptxrt::toolchain
