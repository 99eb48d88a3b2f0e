// free, and the size of a block: the operations that find a block by its address.
//
// A free of anything but a live block traps. The descriptor tells whether the address starts a slot
// or a run, and the atomic that frees it returns whether it was free already.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/heap/slab.hpp>
#include <ptxrt/detail/runtime/state.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib::heap {

struct located_block {
  uint32_t page;
  uint32_t slot; ///< Zero for a run.
  descriptor owner;
};

/// The fence in `trap` makes the address visible to the host.
[[noreturn]] PTXRT_DEVICE_INLINE void trap_on_invalid_free(const void *block) {
  atomic_store<relaxed, system, global>(&ptxrt_state.diagnostics.mailbox->invalid_free,
                                        reinterpret_cast<uint64_t>(block));
  trap();
}

/// Traps unless the address starts a run, or a slot that has been handed out.
PTXRT_DEVICE_INLINE located_block locate(const abi::heap_state &heap, void *block) {
  const uint64_t distance =
      reinterpret_cast<uint64_t>(block) - reinterpret_cast<uint64_t>(heap.pages);
  const bool is_inside = distance < heap.page_bytes();
  auto page = static_cast<uint32_t>(distance >> heap.page_shift);
  uint32_t offset = static_cast<uint32_t>(distance) & (heap.page_size() - 1);
  descriptor owner = is_inside ? read_descriptor(heap, page) : descriptor{0};
  if (owner.kind() == descriptor::span_tail) {
    page -= owner.pages();
    offset += owner.pages() << heap.page_shift;
    owner = read_descriptor(heap, page);
  }
  uint32_t slot = 0;
  bool starts_block = owner.kind() == descriptor::run_head && offset == 0;
  if (owner.is_slab()) {
    slot = offset / heap.slot_size(owner.kind());
    starts_block = slot * heap.slot_size(owner.kind()) == offset && slot < owner.handed_out(heap);
  }
  if (!starts_block) {
    trap_on_invalid_free(block);
  }
  return {page, slot, owner};
}

/// The leader's part of a free. `bits` names the group's slots, and `block` is the leader's own.
PTXRT_DEVICE_INLINE void release_slots(const abi::heap_state &heap, void *block,
                                       located_block location, uint32_t bits) {
  const auto [page, slot, owner] = location;
  if (const uint32_t freed_twice = mark_freed(heap, page, slot / 32, bits) & bits;
      freed_twice != 0) {
    const int distance = static_cast<int>(lowest_bit(freed_twice)) - static_cast<int>(slot % 32);
    trap_on_invalid_free(static_cast<char *>(block) +
                         ptrdiff_t{distance} * heap.slot_size(owner.kind()));
  }
  const descriptor before = count_freed(heap, page, bits);
  // An earlier free of the block has emptied the slab since `locate`, and cleared its bitmap.
  if (before.kind() != owner.kind() || slot >= before.handed_out(heap)) {
    trap_on_invalid_free(block);
  }
  // A page with fresh slots stays open, or a malloc and free in a loop would open one each time.
  if (const descriptor after = publish_freed(heap, page, before, bits);
      after.is_scanned() || abi::is_span(after.kind()) || after.count() == after.capacity(heap)) {
    retire_if_empty(heap, no_hoist(page), after);
  }
}

PTXRT_DEVICE_INLINE void release(void *block) {
  const abi::heap_state &heap = attached_heap();
  annotate::freed(block);
  const lane_mask lanes = active_mask();
  const located_block location = locate(heap, block);
  const lane_mask group = match_any(lanes, uint64_t{location.page} << 32 | location.slot / 32);
  if (!location.owner.is_slab()) {
    if (count_bits(group) != 1 || !release_run(heap, location.page, location.owner.pages())) {
      trap_on_invalid_free(block);
    }
    return;
  }
  if (count_bits(match_any(group, location.slot)) != 1) {
    trap_on_invalid_free(block);
  }
  // The slots differ, so 32 of them fill the word.
  const uint32_t bits =
      group == full_mask ? ~0U : warp_reduce(group, 1U << location.slot % 32, op::bit_or{});
  // The leader's release must cover what the other lanes did to their blocks.
  syncwarp(group);
  if (lane_rank(group) == 0) {
    release_slots(heap, block, location, bits);
  }
  // Wait for the leader, so that a lane's next malloc can find the slot that it freed.
  syncwarp(group);
}

/// Traps unless the block is live, because `realloc` may keep it and so never free it.
PTXRT_DEVICE_INLINE size_t usable_size(void *block) {
  const abi::heap_state &heap = attached_heap();
  const auto [page, slot, owner] = locate(heap, block);
  if (!owner.is_slab()) {
    return size_t{owner.pages()} << heap.page_shift;
  }
  const uint32_t freed = load_relaxed(&freed_words(heap, page)[slot / 32]);
  if ((freed >> slot % 32 & 1) != 0) {
    trap_on_invalid_free(block);
  }
  return heap.slot_size(owner.kind());
}

} // namespace ptxrt::devicelib::heap
