#include "loader/program/parameters.hpp"

#include "strings.hpp"

namespace ptxrt::loader {

bool fits(const ptx::declaration &target, argument_kind given, size_t size) {
  using enum argument_kind;
  // PTX does not say what an aggregate holds, and .b types may be integers or floats.
  const bool is_opaque = target.is_aggregate || target.element.kind == ptx::type_kind::bits;
  const bool kinds_agree = target.is_pointer ? given == pointer
                                             : is_opaque || given == structure ||
                                                   target.element.is_float() == (given == real);
  return kinds_agree && size == target.size();
}

std::string describe(argument_kind given, size_t size) {
  using enum argument_kind;
  const char *what = given == pointer     ? "a pointer"
                     : given == structure ? "a struct"
                     : given == real      ? "a float"
                                          : "an integer";
  return fmt::format("{} of {} byte{}", what, size, size == 1 ? "" : "s");
}

std::string describe(const ptx::declaration &item) {
  if (item.is_aggregate) {
    return fmt::format("{} bytes", item.size());
  }
  return item.is_pointer ? "pointer" : std::string(item.element.name.substr(1));
}

std::string describe(const std::vector<ptx::declaration> &parameters) {
  return join(parameters, ", ", [](const ptx::declaration &each) { return describe(each); });
}

} // namespace ptxrt::loader
