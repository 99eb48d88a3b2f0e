// Whether the device code would read a value as the numbers that were given.
#pragma once

#include "cli/spec.hpp"
#include "cli/types/source_type.hpp"

namespace ptxrt::cli {

/// Why not, and the cure. Null if it would.
using objection = std::optional<std::string>;

/// For a buffer whose bytes are read as `type`, or as many of them. `subject` is the pointer or the
/// array, as it is declared.
objection check_buffer(const spec_value &buffer, const source_type &type, std::string_view subject);

/// Zeros pass for any `type`, and then hold its numbers. Null unless `buffer` is zeros of another
/// kind of number, and `type` has only one kind.
const element *retyped_zeros(const spec_value &buffer, const source_type &type);

/// For any value that is to be `type`, which is a number or a pointer.
objection check_value(const spec_value &value, const source_type &type, std::string_view name);

/// For example, "f32" or "a buffer of f32".
std::string describe_value(const spec_value &value);

} // namespace ptxrt::cli
