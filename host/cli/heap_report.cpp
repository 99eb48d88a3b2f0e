#include "cli/heap_report.hpp"

#include "cli/loader.hpp"
#include "cli/standard_streams.hpp"

namespace ptxrt::cli {

void report_heap(const heap_stats &stats) {
  if (stats.live_bytes + stats.free_bytes == 0 && stats.damage.empty()) {
    report("heap: no kernel uses it");
    return;
  }
  report(fmt::format("heap: {} bytes live, {} bytes free, largest free run {} bytes, {} failed "
                     "request(s)",
                     stats.live_bytes, stats.free_bytes, stats.largest_free_run,
                     stats.failed_requests));
  for (const auto &[slot_size, slabs, live_blocks] : stats.classes) {
    report(fmt::format("  class of {} bytes: {} live block(s) in {} slab(s)", slot_size,
                       live_blocks, slabs));
  }
  if (stats.large_blocks != 0) {
    report(fmt::format("  larger: {} live block(s) in {} bytes", stats.large_blocks,
                       stats.large_bytes));
  }
  for (const std::string &finding : stats.damage) {
    report("  damage: " + finding);
  }
  if (!stats.damage.empty()) {
    throw kernel_failure(kernel_failure::cause::other,
                         "the heap's metadata is damaged; --heap-check finds a bad free");
  }
}

} // namespace ptxrt::cli
