// In a full heap, a thread that frees a block leaves room for one. Another thread may take that
// very slot, but then the other's is free. So malloc must never answer null here.
// The largest size is one page: runs of several can be split up, and null is right then.
// With this many threads, --check would take a minute.
// SEEDS: 2, 3
// DEFINE: %{launches} = --kernel fill --kernel trade --heap 1M --grid 8 --block 64 --arg zeros:u64:512 --dump nulls:u32
// RUN: %run %kernel %{launches} --arg u64:64 | FileCheck %s --match-full-lines
// RUN: %run %kernel %{launches} --arg u64:2048 | FileCheck %s --match-full-lines
// RUN: %run %kernel %{launches} --arg u64:4096 | FileCheck %s --match-full-lines
// CHECK: 0
#include "Inputs/blocks.h"

__device__ unsigned nulls;

/// Each thread keeps its last block, so the blocks that are traded lie all over the heap.
PTXRT_KERNEL void fill(void **kept, size_t size) {
  while (void *block = malloc(size)) {
    kept[thread_number()] = block;
  }
}

PTXRT_KERNEL void trade(void **kept, size_t size) {
  void *block = kept[thread_number()];
  for (unsigned round = 0; block != nullptr && round < 1000; ++round) {
    free(block);
    if (mix(thread_number() + round) % 4 == 0) {
      __nanosleep(100);
    }
    block = malloc(size);
    atomicAdd(&nulls, block == nullptr ? 1 : 0);
  }
}
