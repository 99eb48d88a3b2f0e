#include "loader/heap_watch.hpp"

#include "loader/heap_census.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

namespace ptxrt::loader {
namespace {

constexpr size_t max_leak_lines = 16;

uint64_t page_bytes(const abi::heap_state &state) {
  return uint64_t{state.page_count} << state.page_shift;
}

dim3 block_of(abi::thread_name name) {
  return {static_cast<uint32_t>(name.block), static_cast<uint16_t>(name.block >> 32),
          static_cast<uint16_t>(name.block >> 48)};
}

dim3 thread_of(abi::thread_name name) {
  return {static_cast<uint16_t>(name.thread), static_cast<uint16_t>(name.thread >> 16),
          static_cast<uint16_t>(name.thread >> 32)};
}

std::string spell(abi::thread_name name) {
  const dim3 block = block_of(name);
  const dim3 thread = thread_of(name);
  return fmt::format("block [{},{},{}], thread [{},{},{}]", block.x, block.y, block.z, thread.x,
                     thread.y, thread.z);
}

std::string what_was_freed(const abi::heap_alarm &alarm) {
  const std::string block = fmt::format("a {}-byte heap block that {} allocated", alarm.header.size,
                                        spell(alarm.header.allocator));
  switch (static_cast<abi::heap_fault>(alarm.fault)) {
  case abi::heap_fault::double_free:
    return fmt::format("{}, and that was already freed", block);
  case abi::heap_fault::inner:
    return fmt::format("an inner pointer, at offset {} of {}", alarm.offset, block);
  case abi::heap_fault::overrun:
    return fmt::format("{}, and that was overrun at offset {}", block, alarm.offset);
  case abi::heap_fault::damaged_header:
    return "a heap block whose header was overwritten, by a write before its start or far past the "
           "end of its neighbour";
  case abi::heap_fault::damaged_in_quarantine:
    return "by ending its quarantine, and its header was overwritten after its owner freed it";
  default:
    return "a foreign pointer, which is in no live heap block";
  }
}

/// Reads headers at rising addresses. A copy for each of a million would take many seconds.
class header_reader {
public:
  explicit header_reader(const device_span &pages) : pages_(pages) {}

  /// Its size is zero if it was overwritten.
  abi::block_header before(uint64_t offset) {
    constexpr uint64_t window_size = 64 << 10;
    abi::block_header header = {};
    if (offset < sizeof header) {
      return header;
    }
    if (offset > start_ + window_.size()) {
      start_ = offset - sizeof header;
      window_ = device_span{pages_.api, pages_.address + start_,
                            std::min(window_size, pages_.size - start_)}
                    .read();
    }
    std::memcpy(&header, &window_[offset - sizeof header - start_], sizeof header);
    return header.seal == header.seal_at(pages_.address + offset) ? header : abi::block_header{};
  }

private:
  device_span pages_;
  uint64_t start_ = 0;
  std::vector<std::byte> window_;
};

struct leak_group {
  uint64_t size = 0;
  uint64_t count = 0;
  abi::thread_name allocator = {};

  uint64_t bytes() const { return size * count; }
  std::string line() const {
    return size == 0 ? fmt::format("  {} whose header was overwritten", count)
                     : fmt::format("  {} of {} bytes, {}allocated by {}", count, size,
                                   count == 1 ? "" : "one of them ", spell(allocator));
  }
};

std::vector<std::string> list_leaks(const std::map<uint64_t, leak_group> &by_size) {
  std::vector<leak_group> groups;
  uint64_t count = 0;
  uint64_t bytes = 0;
  for (const auto &[size, group] : by_size) {
    groups.push_back(group);
    count += group.count;
    bytes += group.bytes();
  }
  if (groups.empty()) {
    return {};
  }
  std::ranges::sort(groups, std::greater(),
                    [](const leak_group &group) { return std::pair(group.bytes(), group.size); });
  std::vector lines = {
      fmt::format("{} heap block(s) with {} bytes were never freed:", count, bytes)};
  for (const leak_group &group : std::span(groups).first(std::min(groups.size(), max_leak_lines))) {
    lines.push_back(group.line());
  }
  if (groups.size() > max_leak_lines) {
    lines.push_back(fmt::format("  and {} more size(s)", groups.size() - max_leak_lines));
  }
  return lines;
}

size_t live_map_size(const abi::heap_state &state) {
  return page_bytes(state) / abi::checked_granule / 8;
}

} // namespace

watched_heap::watched_heap(const context &owner, size_t size, heap_checks checks)
    : heap_(owner, size), alarm_(sizeof(abi::heap_alarm)),
      registration_(pin(owner, alarm_, "the heap")),
      tables_(owner,
              sizeof(abi::heap_counters) +
                  (checks == heap_checks::none ? 0 : live_map_size(state())),
              "watching the heap") {
  cu::address alarm_address = 0;
  owner.api().check(
      owner.api().cuMemHostGetDevicePointer_v2(&alarm_address, registration_.get(), 0),
      "map the heap's alarm");
  const device_span &tables = tables_.span();
  tables.zero();
  watch_ = {
      tables.pointer<abi::heap_counters>(), reinterpret_cast<abi::heap_alarm *>(alarm_address),
      checks == heap_checks::none ? nullptr : tables.pointer<uint32_t>(sizeof(abi::heap_counters)),
      checks == heap_checks::all};
}

device_span watched_heap::span_at(const void *start, size_t size) const {
  return {tables_.span().api, reinterpret_cast<cu::address>(start), size};
}

bool watched_heap::has_run_out() const { return std::atomic_ref(alarm().ran_out) != 0; }

std::optional<assertion> watched_heap::fault() const {
  if (std::atomic_ref(alarm().fault) == 0) {
    return std::nullopt;
  }
  const abi::heap_alarm &report = alarm();
  return assertion{.file = "",
                   .function = "free",
                   .expression = fmt::format("{} freed {:#x}, {}", spell(report.freer),
                                             report.pointer, what_was_freed(report)),
                   .block = block_of(report.freer),
                   .thread = thread_of(report.freer)};
}

heap_stats watched_heap::stats() const {
  const size_t metadata_size = reinterpret_cast<cu::address>(state().pages) -
                               reinterpret_cast<cu::address>(state().descriptors);
  heap_census census = take_census(state(), span_at(state().descriptors, metadata_size).read());
  heap_stats made = {.live_bytes = census.live_bytes,
                     .free_bytes = census.free_bytes,
                     .largest_free_run = census.largest_free_run,
                     .large_blocks = census.runs,
                     .large_bytes = census.run_bytes,
                     .classes = {},
                     .damage = std::move(census.inconsistencies)};
  for (const class_use &each : census.classes) {
    made.classes.push_back({each.slot_size, each.slabs, each.live_slots});
  }
  static_assert(offsetof(abi::heap_counters, nulls) == 0);
  tables_.span().read(std::as_writable_bytes(std::span(&made.failed_requests, 1)));
  return made;
}

std::vector<std::string> watched_heap::leaks() const {
  const std::vector<std::byte> live = span_at(watch_.live_blocks, live_map_size(state())).read();
  header_reader headers(span_at(state().pages, page_bytes(state())));
  std::map<uint64_t, leak_group> by_size;
  for (size_t index = 0; index < live.size(); ++index) {
    for (auto bits = static_cast<unsigned>(live[index]); bits != 0; bits &= bits - 1) {
      const abi::block_header header =
          headers.before((index * 8 + std::countr_zero(bits)) * abi::checked_granule);
      ++by_size.try_emplace(header.size, leak_group{header.size, 0, header.allocator})
            .first->second.count;
    }
  }
  return list_leaks(by_size);
}

} // namespace ptxrt::loader
