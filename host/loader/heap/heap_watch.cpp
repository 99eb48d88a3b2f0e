#include "loader/heap/heap_watch.hpp"

#include "loader/heap/diagnostics.hpp"
#include "loader/heap/leaks.hpp"
#include "loader/heap/stats.hpp"

#include <array>

namespace ptxrt::loader {
namespace {

size_t live_map_size(const abi::heap_state &state) {
  return state.page_bytes() / abi::checked_granule / 8;
}

} // namespace

watched_heap::watched_heap(const context &owner, size_t size, heap_checks checks)
    : heap_(owner, size), alarm_(sizeof(abi::heap_mailbox)),
      registration_(pin(owner, alarm_, "the heap")),
      tables_(owner,
              sizeof(abi::heap_counters) +
                  (checks == heap_checks::none ? 0 : live_map_size(state())),
              "watching the heap") {
  const device_span &tables = tables_.span();
  tables.zero();
  watch_ = {tables.pointer<abi::heap_counters>(),
            reinterpret_cast<abi::heap_mailbox *>(device_address(owner, registration_)),
            checks == heap_checks::none ? nullptr
                                        : tables.pointer<uint32_t>(sizeof(abi::heap_counters)),
            checks == heap_checks::all};
}

std::vector<std::string> watched_heap::notices() const {
  return read_notices(alarm(), heap_.size());
}

std::optional<assertion> watched_heap::fault() const {
  if (has_damaged_leak_) {
    return assertion{.expression = "a heap block that was never freed is damaged"};
  }
  return read_fault(alarm());
}

heap_stats watched_heap::stats() const {
  heap_stats made = take_census(state(), heap_.metadata().read());
  static_assert(offsetof(abi::heap_counters, failures) == 0);
  std::array<abi::failure_counters, abi::failure_cause_count> refusals = {};
  tables_.span().read(std::as_writable_bytes(std::span(refusals)));
  for (const abi::failure_counters &each : refusals) {
    made.failed_requests += each.count;
  }
  return made;
}

std::vector<std::string> watched_heap::leaks() {
  const device_span live_blocks = {tables_.span().api,
                                   reinterpret_cast<cu::address>(watch_.live_blocks),
                                   live_map_size(state())};
  leak_survey survey = survey_leaks(heap_.pages(), live_blocks);
  has_damaged_leak_ = survey.found_damage;
  return std::move(survey.lines);
}

} // namespace ptxrt::loader
