// The heap's public functions, and the out-of-line entry points that hold the allocator's code.
#pragma once

#include <ptxrt/runtime/block_bytes.hpp>
#include <ptxrt/runtime/heap/allocate.hpp>
#include <ptxrt/runtime/heap/release.hpp>

PTXRT_OUTLINE_API void *ptxrt_heap_allocate(size_t size, size_t alignment) {
  return ptxrt::devicelib::heap::allocate(size, alignment);
}

PTXRT_OUTLINE_API void ptxrt_heap_release(void *block) { ptxrt::devicelib::heap::release(block); }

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
  // A size that overflows here becomes zero.
  return ptxrt_heap_allocate((size + alignment - 1) & ~(alignment - 1), alignment);
}

PTXRT_INLINE_API void ptxrt_free(void *block) {
  if (block != nullptr) {
    ptxrt_heap_release(block);
  }
}

PTXRT_OUTLINE_API void *ptxrt_realloc(void *block, size_t size) {
  const size_t usable = block == nullptr ? 0 : ptxrt_heap_usable_size(block);
  if (size <= usable && size > usable / 2) {
    return ptxrt::annotate::allocated(block, size);
  }
  void *moved = ptxrt_malloc(size);
  if (moved == nullptr && size != 0) {
    return size <= usable ? ptxrt::annotate::allocated(block, size) : nullptr;
  }
  ptxrt::devicelib::fill_block(moved, block, ptxrt::devicelib::min(size, usable));
  ptxrt_free(block);
  return moved;
}
