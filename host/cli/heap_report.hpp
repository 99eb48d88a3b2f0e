#pragma once

#include <ptxrt/host/heap_stats.hpp>

namespace ptxrt::cli {

/// Writes what `--heap-stats` shows. Throws `kernel_failure` if the metadata is damaged.
void report_heap(const heap_stats &stats);

} // namespace ptxrt::cli
