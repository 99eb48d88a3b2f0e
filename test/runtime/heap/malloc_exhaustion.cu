// Null means that nothing fits, and freed memory serves every size again. Each `fill` takes the
// next size until every thread has got null.
// With this many threads, --check would take a minute.
// SEEDS: 2, 3
// RUN: %run %kernel --heap 8M --grid 8 --block 128 --arg zeros:u64:1024 --kernel fill --kernel release \
// RUN:   --kernel fill --kernel release --kernel fill --kernel release --kernel fill --kernel release \
// RUN:   --kernel fill --kernel thin --kernel fill --dump taken:u32 > %t
// RUN: %python -c "t = [int(n) for n in open('%t')]; \
// RUN:   assert all(0.95 * 2**23 < n * size <= 2**23 for n, size in zip(t, (16, 4096, 65536, 256, 64))), t; \
// RUN:   assert t[5] == t[6] > t[4] * 0.45, t"
#include "Inputs/blocks.h"

struct node {
  node *next;
};

__constant__ const size_t sizes[] = {16, 4096, 65536, 256, 64, 64};
__device__ unsigned taken[7]; ///< By each fill, and last the blocks that `thin` freed.
__device__ unsigned fills[1024];

PTXRT_KERNEL void fill(node **lists) {
  const unsigned round = fills[thread_number()]++;
  node *&list = lists[thread_number()];
  while (auto *block = static_cast<node *>(malloc(sizes[round]))) {
    block->next = list;
    list = block;
    atomicAdd(&taken[round], 1);
  }
}

PTXRT_KERNEL void release(node **lists) {
  for (node *&list = lists[thread_number()]; list != nullptr;) {
    node *first = list;
    list = first->next;
    free(first);
  }
}

/// Frees every second block.
PTXRT_KERNEL void thin(node **lists) {
  for (node *kept = lists[thread_number()]; kept != nullptr && kept->next != nullptr;
       kept = kept->next) {
    node *second = kept->next;
    kept->next = second->next;
    free(second);
    atomicAdd(&taken[6], 1);
  }
}
