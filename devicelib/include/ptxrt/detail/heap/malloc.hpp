// The heap's public functions, and the out-of-line entry points that hold the allocator's code.
//
// An entry point starts with a mark: an add of its arguments to a register that nothing reads, so
// a GPU's assembler drops it. To check the heap, the loader replaces `ptxrt_mark_NAME_v2` with a
// call of `ptxrt_checked_NAME` and a return. It cannot just swap the functions, because the
// optimiser may have changed their parameters. The suffix tells this allocator from release 0.1's.
#pragma once

#include <ptxrt/detail/heap/allocate.hpp>
#include <ptxrt/detail/heap/allocation_failure.hpp>
#include <ptxrt/detail/heap/fill_block.hpp>
#include <ptxrt/detail/heap/grow.hpp>
#include <ptxrt/detail/heap/release.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>

PTXRT_OUTLINE_API void *ptxrt_heap_allocate(size_t size, size_t alignment) {
  if (size == 0) {
    return nullptr;
  }
  asm volatile(
      "{ .reg .u64 ptxrt_mark_allocate_v2; add.u64 ptxrt_mark_allocate_v2, %0, %1; }" ::"l"(size),
      "l"(alignment)
      : "memory");
  const ptxrt::abi::heap_state &heap = ptxrt::devicelib::attached_heap();
  if (size <= ptxrt::abi::max_block_size) {
    if (void *block = ptxrt::devicelib::heap::allocate(heap, size, alignment)) {
      return block;
    }
    // Report size 1: the host only tells too-large from no-room, and a constant costs no register.
    size = 1;
  }
  ptxrt::devicelib::report_allocation_failure(size);
  return nullptr;
}

PTXRT_OUTLINE_API void ptxrt_heap_release(void *block) {
  asm volatile(
      "{ .reg .u64 ptxrt_mark_release_v2; add.u64 ptxrt_mark_release_v2, %0, 0; }" ::"l"(block)
      : "memory");
  ptxrt::devicelib::heap::release(block);
}

PTXRT_OUTLINE_API size_t ptxrt_heap_usable_size(void *block) {
  return ptxrt::devicelib::heap::usable_size(block);
}

PTXRT_INLINE_API void *ptxrt_malloc(size_t size) {
  return ptxrt_heap_allocate(size, ptxrt::abi::heap_alignment);
}

PTXRT_INLINE_API void *ptxrt_aligned_alloc(size_t alignment, size_t size) {
  if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
    return nullptr;
  }
  // Round up only past the default alignment, because the checks need the exact size.
  const size_t align_mask = alignment > ptxrt::abi::heap_alignment ? alignment - 1 : 0;
  // A size that overflows here becomes zero.
  return ptxrt_heap_allocate((size + align_mask) & ~align_mask, alignment);
}

PTXRT_INLINE_API void ptxrt_free(void *block) {
  if (block != nullptr) {
    ptxrt_heap_release(block);
  }
}

PTXRT_OUTLINE_API void *ptxrt_realloc(void *block, size_t size) {
  asm volatile(
      "{ .reg .u64 ptxrt_mark_realloc_v2; add.u64 ptxrt_mark_realloc_v2, %0, %1; }" ::"l"(block),
      "l"(size)
      : "memory");
  const size_t usable = block == nullptr ? 0 : ptxrt_heap_usable_size(block);
  if (size <= usable && size > usable / 2) {
    return ptxrt::annotate::allocated(block, size);
  }
  if (block != nullptr && size > usable) {
    if (void *grown = ptxrt::devicelib::heap::grow_run(ptxrt_state.heap, block, usable, size)) {
      return grown;
    }
  }
  void *moved = ptxrt_malloc(size);
  if (moved == nullptr && size != 0) {
    return size <= usable ? ptxrt::annotate::allocated(block, size) : nullptr;
  }
  ptxrt::devicelib::fill_block(moved, block, ptxrt::devicelib::min(size, usable));
  ptxrt_free(block);
  return moved;
}
