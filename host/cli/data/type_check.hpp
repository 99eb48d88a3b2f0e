// Checks the type of each given value against the type that the device code reads it as.
#pragma once

#include "cli/data/spec.hpp"
#include "toolchain/types/source_type.hpp"

namespace ptxrt::cli {

/// Says how the types differ, and what to do. Null if they match.
using mismatch = std::optional<std::string>;

/// For a buffer whose bytes are read as `type`, or as many of them. `subject` is the pointer or the
/// array, as it is declared.
mismatch check_buffer(const spec_value &buffer, const source_type &type, std::string_view subject);

/// A buffer of zeros is accepted for any `type`. Returns the scalar type that the kernel will then
/// store in it, if `type` has only one and it differs from the buffer's; otherwise null.
const scalar_type *retyped_zeros(const spec_value &buffer, const source_type &type);

/// For any value that is to be `type`, which is a number or a pointer.
mismatch check_value(const spec_value &value, const source_type &type, std::string_view name);

/// For example, "f32" or "a buffer of f32".
std::string describe_value(const spec_value &value);

} // namespace ptxrt::cli
