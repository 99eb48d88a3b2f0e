// Parses the sizes, extents and times that options take. Each function throws `error`, quoting the
// text.
#pragma once

#include <ptxrt/dim3.hpp>
#include <string_view>

namespace ptxrt::cli {

/// `65536`, `64K`, `64KiB` or `1g`.
size_t parse_size(std::string_view text);
/// `4`, `4,2,1` or `4x2`.
dim3 parse_extent(std::string_view text);
double parse_seconds(std::string_view text);
uint64_t parse_count(std::string_view text);

} // namespace ptxrt::cli
