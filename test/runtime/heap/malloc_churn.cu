// Threads trade blocks of all sizes through a table, in a heap small enough to run out and to pass
// its pages between classes all the time. Afterwards nearly all of it is one free run again.
// With this many threads, --check would take a minute.
// SEEDS: 2, 3
// DEFINE: %{launches} = --kernel churn --kernel empty --kernel take_all --grid 16 --block 128 --arg zeros:u64:1024
// RUN: %run %kernel %{launches} --heap 1M --arg u64:940000 | FileCheck %s --match-full-lines
// RUN: %run %kernel %{launches} --heap 16M --arg u64:16000000 | FileCheck %s --match-full-lines
// CHECK: most requests were met: 1
// CHECK: the heap is whole: 1
#include "Inputs/blocks.h"

constexpr unsigned table_size = 1024;
constexpr unsigned rounds = 40;
__device__ unsigned met;

struct header {
  unsigned size;
  unsigned owner;
};

__device__ void swap_in(unsigned long long *slot, header *block) {
  __threadfence();
  auto *old =
      reinterpret_cast<header *>(atomicExch(slot, reinterpret_cast<unsigned long long>(block)));
  __threadfence();
  if (old != nullptr) {
    verify(old + 1, old->size, old->owner);
    free(old);
  }
}

PTXRT_KERNEL void churn(unsigned long long *table, size_t /*nearly_all*/) {
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned owner = thread_number() * rounds + round;
    // In even rounds a whole warp wants one size.
    const unsigned random = mix(round % 2 == 0 ? thread_number() / 32 * rounds + round : owner);
    const unsigned size = 1 + (random >> 8) % (random % 32 == 0 ? 12000 : 16U << random % 6);
    auto *block = static_cast<header *>(malloc(sizeof(header) + size));
    if (block != nullptr) {
      *block = {size, owner};
      mark(block + 1, size, owner);
      atomicAdd(&met, 1);
    }
    swap_in(&table[mix(~owner) % table_size], block);
  }
}

PTXRT_KERNEL void empty(unsigned long long *table, size_t /*nearly_all*/) {
  swap_in(&table[thread_number() % table_size], nullptr);
}

PTXRT_KERNEL void take_all(unsigned long long * /*table*/, size_t nearly_all) {
  if (thread_number() == 0) {
    printf("most requests were met: %d\n", met > gridDim.x * blockDim.x * rounds / 2);
    printf("the heap is whole: %d\n", malloc(nearly_all) != nullptr);
  }
}
