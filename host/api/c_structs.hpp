// Converts between the structs of the C API and those of the C++ API.
#pragma once

#include <ptxrt/host/heap_stats.hpp>
#include <ptxrt/host/options.hpp>

namespace ptxrt::detail {

/// Copies the caller's options, whose struct may be shorter or longer than ours.
ptxrt_options read_options(const ptxrt_options *given);

/// Ignores `output_path`.
options from_c(const ptxrt_options &given);
/// `size` is that of the caller's struct.
ptxrt_heap_stats to_c(const heap_stats &given, size_t size);

} // namespace ptxrt::detail
