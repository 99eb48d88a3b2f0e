#include "loader/heap/heap.hpp"

#include "loader/heap/stats.hpp"
#include "loader/support/error.hpp"
#include "ptx/declaration.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ptxrt/detail/abi/page_descriptor.hpp>

namespace ptxrt::loader {
namespace {

/// Enough that one open slab of each class is a small part of the heap.
constexpr size_t preferred_page_count = 1024;

/// Places the metadata from `start` on, and the pages behind it. Returns where the pages end.
cu::address lay_out(abi::heap_state &state, cu::address start) {
  const auto place = [&]<class T>(T *&pointer, uint64_t count, uint64_t alignment = 128) {
    start = ptx::align_up(start, alignment);
    pointer = reinterpret_cast<T *>(start);
    start += count * sizeof(T);
  };
  place(state.descriptors, state.page_count);
  place(state.hints, uint64_t{abi::page_class_count} * std::min(state.page_count / 64 + 1, 1024U));
  place(state.search, 1);
  start += uint64_t{abi::class_count} * state.tickets().words() * sizeof(uint64_t);
  place(state.used_pages, state.page_words());
  place(state.recycled, uint64_t{abi::class_count} * state.page_words());
  place(state.freed_slots, uint64_t{state.page_count} * state.slot_words());
  place(state.pages, state.page_bytes(), state.page_size());
  return start;
}

/// The layout with the most pages that fit in `memory`.
abi::heap_state choose_layout(const device_span &memory) {
  abi::heap_state state = {};
  state.page_shift = std::clamp<uint32_t>(std::bit_width(memory.size / preferred_page_count) - 1,
                                          abi::min_page_shift, abi::max_page_shift);
  state.page_count = memory.size >> state.page_shift;
  while (lay_out(state, memory.address) > memory.address + memory.size) {
    --state.page_count;
  }
  return state;
}

size_t live_bitmap_size(const abi::heap_state &state) {
  return state.page_bytes() / abi::checked_granule / 8;
}

} // namespace

heap::heap(const context &owner, size_t size, heap_checks checks)
    : memory_(owner, size, "the heap"), state_(choose_layout(memory_.span())),
      mailbox_(sizeof(abi::heap_mailbox)), mailbox_pin_(pin(owner, mailbox_, "the heap")),
      tables_(owner,
              sizeof(abi::heap_counters) +
                  (checks == heap_checks::none ? 0 : live_bitmap_size(state_)),
              "the heap's diagnostics") {
  metadata().zero();
  const device_span &tables = tables_.span();
  tables.zero();
  diagnostics_ = {
      tables.pointer<abi::heap_counters>(),
      reinterpret_cast<abi::heap_mailbox *>(device_address(owner, mailbox_pin_)),
      checks == heap_checks::none ? nullptr : tables.pointer<uint32_t>(sizeof(abi::heap_counters)),
      checks == heap_checks::all};
}

device_span heap::metadata() const {
  return span_at(state_.descriptors, reinterpret_cast<cu::address>(state_.pages) -
                                         reinterpret_cast<cu::address>(state_.descriptors));
}

void heap::admit_old_allocator(std::string_view module_name) {
  if (has_old_allocator_) {
    return;
  }
  const driver &api = *memory_.span().api;
  api.check(api.cuCtxSynchronize(), "attach {}", module_name);
  std::vector<devicelib::heap::descriptor> descriptors(state_.page_count);
  span_at(state_.descriptors, state_.page_count * sizeof(uint64_t))
      .read(std::as_writable_bytes(std::span(descriptors)));
  if (std::ranges::count(descriptors, devicelib::heap::descriptor::span_tail,
                         &devicelib::heap::descriptor::kind) != 0) {
    throw error(
        PTXRT_ERROR_MODULE,
        "cannot attach {}: its allocator is release 0.1's, which could not free some blocks "
        "that are live; attach it before any kernel allocates, load it with "
        "ptxrt_module_load, or rebuild it",
        module_name);
  }
  const uint32_t is_set = 1;
  span_at(&state_.search->has_old_allocator, sizeof is_set)
      .write(std::as_bytes(std::span(&is_set, 1)));
  has_old_allocator_ = true;
}

std::vector<std::string> heap::take_notices(const setting_names &names) {
  std::vector<std::string> notices = read_notices(mailbox(), memory_.span().size, names);
  if (!notices.empty() && has_given_notices_.exchange(true)) {
    return {};
  }
  return notices;
}

std::optional<assertion> heap::fault() const {
  if (has_damaged_leak_) {
    return assertion{.expression = "a heap block that was never freed is damaged"};
  }
  return read_fault(mailbox());
}

heap_stats heap::stats() const {
  heap_stats measured = compute_heap_stats(state_, metadata().read());
  static_assert(offsetof(abi::heap_counters, failures) == 0);
  std::array<abi::failure_counters, abi::failure_cause_count> failures = {};
  tables_.span().read(std::as_writable_bytes(std::span(failures)));
  for (const abi::failure_counters &each : failures) {
    measured.failed_requests += each.count;
  }
  return measured;
}

std::vector<std::string> heap::take_leak_report() {
  if (has_reported_leaks_.exchange(true)) {
    return {};
  }
  leak_report report = find_leaks(span_at(state_.pages, state_.page_bytes()),
                                  span_at(diagnostics_.live_blocks, live_bitmap_size(state_)));
  has_damaged_leak_ = report.found_damage;
  return std::move(report.lines);
}

} // namespace ptxrt::loader
