// realloc grows a large block into the free pages around it, and keeps its contents when it slides.
// SEEDS: 2
// RUN: %run %kernel --kernel alone --heap 4M --heap-stats | FileCheck %s --match-full-lines
// RUN: %run %kernel --kernel after_slabs --heap 4M --heap-stats | FileCheck %s --match-full-lines
// RUN: %run %kernel --kernel together --heap 4M --block 6 --grid 3 --heap-stats 2>&1 | grep 'heap: 0 bytes live'
// CHECK: reached 90%: 1, moves below 10: 1
#include "Inputs/blocks.h"

/// Returns the size that it reached, and counts the moves.
__device__ size_t grow(size_t step, size_t limit, unsigned &moves) {
  unsigned *block = nullptr;
  size_t size = 0;
  for (; size < limit; size += step) {
    auto *larger = static_cast<unsigned *>(realloc(block, size + step));
    if (larger == nullptr) {
      break;
    }
    moves += larger != block ? 1 : 0;
    block = larger;
    for (size_t at = size / 4; at < (size + step) / 4; at += 250) {
      block[at] = mix(at) + thread_number();
    }
    free(malloc(100));
  }
  for (size_t at = 0; at < size / 4; at += 250) {
    assert(block[at] == mix(at) + thread_number());
  }
  free(block);
  return size;
}

__device__ void grow_and_report() {
  unsigned moves = 0;
  const size_t size = grow(64000, SIZE_MAX, moves);
  printf("reached 90%%: %d, moves below 10: %d\n", size > (4 << 20) / 10 * 9, moves < 10);
}

PTXRT_KERNEL void alone() { grow_and_report(); }

/// The heap is empty, but the slab that was opened last still lies a third of the way up.
PTXRT_KERNEL void after_slabs() {
  void **list = nullptr;
  for (int count = 0; count < 1401; ++count) {
    auto **node = static_cast<void **>(malloc(1000));
    *node = static_cast<void *>(list);
    list = node;
  }
  while (list != nullptr) {
    auto **next = static_cast<void **>(*list);
    free(static_cast<void *>(list));
    list = next;
  }
  grow_and_report();
}

/// Neighbours race for the pages between them, until the heap is full.
PTXRT_KERNEL void together() {
  unsigned moves = 0;
  grow(7000 + 3000 * threadIdx.x, 400000, moves);
}
