// Limits on PTX input, so that no parser overflows its stack or a size.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ptxrt::ptx {

inline constexpr size_t max_source_bytes = size_t{256} << 20;
/// Of a name, a number or a string.
inline constexpr size_t max_token_bytes = size_t{64} << 10;
/// Of braces, of an array's dimensions, and of a constant expression.
inline constexpr size_t max_nesting = 64;
inline constexpr uint64_t max_elements = uint64_t{1} << 40;
inline constexpr uint32_t max_alignment = 1 << 20;

} // namespace ptxrt::ptx
