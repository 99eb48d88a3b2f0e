// calloc, realloc and aligned_alloc, and the requests that return null.
// RUN: %run %kernel --heap 16M --block 4 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --heap 16M --block 4 | FileCheck %s --match-full-lines
// RUN: %run %kernel{--runtime driver} --heap 16M --block 4 | FileCheck %s --match-full-lines
// CHECK-COUNT-4: all held
#include "Inputs/blocks.h"

constexpr size_t too_much = size_t{1} << 40;

__device__ void failing() {
  assert(ptxrt_malloc(0) == nullptr);
  assert(ptxrt_malloc(too_much) == nullptr);
  assert(ptxrt_malloc(SIZE_MAX) == nullptr);
  assert(calloc(too_much, too_much) == nullptr);
  assert(calloc(0, 8) == nullptr);
  assert(ptxrt_aligned_alloc(48, 96) == nullptr);
  assert(ptxrt_aligned_alloc(0, 16) == nullptr);
  assert(ptxrt_aligned_alloc(4096, SIZE_MAX - 5) == nullptr);
  free(nullptr);
}

__device__ void zeroing() {
  for (size_t size = 3; size < 40000; size *= 7) {
    void *dirty = malloc(size);
    memset(dirty, 0xFF, size);
    free(dirty);
    auto *clean = static_cast<char *>(calloc(size, 1));
    for (size_t at = 0; at < size; ++at) {
      assert(clean[at] == 0);
    }
    free(clean);
  }
}

__device__ void resizing() {
  void *block = realloc(nullptr, 1);
  size_t size = 1;
  for (; size < 50000; size *= 3) {
    mark(block, size, threadIdx.x);
    block = ptxrt_realloc(block, size * 3);
    verify(block, size, threadIdx.x);
  }
  mark(block, 40, threadIdx.x);
  assert(realloc(block, too_much) == nullptr);
  block = ptxrt_realloc(block, 40);
  verify(block, 40, threadIdx.x);
  assert(realloc(block, 0) == nullptr);
}

__device__ void aligning() {
  for (size_t alignment = 1; alignment <= 1 << 18; alignment *= 2) {
    const size_t size = alignment * (threadIdx.x % 4) + 5;
    void *block = ptxrt_aligned_alloc(alignment, size);
    assert(block != nullptr && reinterpret_cast<size_t>(block) % max(alignment, 16) == 0);
    mark(block, size, threadIdx.x);
    __syncthreads();
    verify(block, size, threadIdx.x);
    free(block);
  }
}

PTXRT_KERNEL void family() {
  failing();
  zeroing();
  resizing();
  aligning();
  printf("all held\n");
}
