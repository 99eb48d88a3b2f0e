// Parses `only_block` and `only_thread` into the filter with which the device drops printf calls.
#pragma once

#include <ptxrt/detail/abi/filter.hpp>
#include <ptxrt/host/launch_shape.hpp>
#include <string_view>

namespace ptxrt::loader {

/// Each text has up to three axes, x first, such as `3`, `0-7` or `*,2,0-1`. An axis that is left
/// out is unrestricted, so an empty text passes every call.
abi::call_filter parse_filter(std::string_view only_block, std::string_view only_thread);

/// Whether the filter passes any thread of a launch.
bool passes_any(const abi::call_filter &filter, const launch_shape &shape);

} // namespace ptxrt::loader
