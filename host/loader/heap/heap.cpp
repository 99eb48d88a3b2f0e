#include "loader/heap/heap.hpp"

#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>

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
  place(state.hints, uint64_t{abi::class_count} * state.hints_per_class());
  place(state.search, 1);
  place(state.used_pages, state.page_words());
  place(state.recycled, uint64_t{abi::class_count} * state.page_words());
  place(state.freed_slots, uint64_t{state.page_count} * state.slot_words());
  place(state.pages, state.page_bytes(), state.page_size());
  return start;
}

} // namespace

heap::heap(const context &owner, size_t size) : memory_(owner, size, "the heap") {
  const device_span &all = memory_.span();
  state_.page_shift = std::clamp<uint32_t>(std::bit_width(size / preferred_page_count) - 1,
                                           abi::min_page_shift, abi::max_page_shift);
  state_.page_count = size >> state_.page_shift;
  while (lay_out(state_, all.address) > all.address + size) {
    --state_.page_count;
  }
  metadata().zero();
}

device_span heap::metadata() const {
  const auto start = reinterpret_cast<cu::address>(state_.descriptors);
  return {memory_.span().api, start, reinterpret_cast<cu::address>(state_.pages) - start};
}

device_span heap::pages() const {
  return {memory_.span().api, reinterpret_cast<cu::address>(state_.pages), state_.page_bytes()};
}

} // namespace ptxrt::loader
