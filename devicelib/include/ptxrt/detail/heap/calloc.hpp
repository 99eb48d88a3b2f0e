// calloc, on top of whichever `ptxrt_malloc` is linked: ours, or the one on NVIDIA's heap.
#pragma once

#include <ptxrt/detail/heap/fill_block.hpp>

PTXRT_OUTLINE_API void *ptxrt_calloc(size_t count, size_t size) {
  const size_t bytes = count * size;
  void *block = size != 0 && count > SIZE_MAX / size ? nullptr : ptxrt_malloc(bytes);
  if (block != nullptr) {
    ptxrt::devicelib::fill_block(block, nullptr, bytes);
  }
  return block;
}
