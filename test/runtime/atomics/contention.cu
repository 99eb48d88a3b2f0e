// Atomics lose nothing when 2,000 threads share an object, and a lock built on them guards plain
// data.
// With this many threads, --check would take a minute.
// SEEDS: 2, 3
// RUN: %run %kernel --kernel contend --kernel report --grid 20 --block 100 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --kernel contend --kernel report --grid 20 --block 100 | FileCheck %s --match-full-lines
#include <ptxrt/atomic.hpp>
#include <ptxrt/thread.hpp>

using namespace ptxrt;

enum class lock_state : uint32_t { open, held }; // NOLINT(performance-enum-size): an atomic's size

struct node {
  node *next;
  uint64_t number;
};

__device__ node nodes[2000];
__device__ node *unused = nodes;
__device__ node *unused_end = nodes + 2000;
__device__ node *list;
__device__ lock_state lock;
__device__ unsigned guarded;
__device__ volatile long long debt;
__device__ float quarters, lowest;
__device__ double highest;

PTXRT_KERNEL void contend() {
  const unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
  atomic_sub<order::relaxed>(&debt, 1LL << 32);
  atomic_add<order::relaxed>(&quarters, 0.25F);
  atomic_min<order::relaxed>(&lowest, -0.5F * static_cast<float>(me));
  atomic_max(&highest, me * 1.5);

  node *own = me % 2 == 0 ? atomic_add(&unused, 1) : atomic_sub(&unused_end, 1) - 1;
  own->number = me;
  while (!atomic_compare_exchange<order::release>(&list, own->next, own)) {
  }

  while (atomic_exchange<order::acquire>(&lock, lock_state::held) == lock_state::held) {
    sleep_ns(100);
  }
  guarded += 3;
  atomic_store<order::release>(&lock, lock_state::open);
}

PTXRT_KERNEL void report() {
  if (blockIdx.x + threadIdx.x != 0) {
    return;
  }
  printf("%lld %.2f %.1f %.1f %u\n", debt / (1LL << 32), quarters, lowest, highest, guarded);
  // CHECK: -2000 500.00 -999.5 2998.5 6000
  uint64_t sum = 0;
  for (const node *each = list; each != nullptr; each = each->next) {
    sum += each->number;
  }
  printf("%lu %ld %ld\n", sum, unused - nodes, unused_end - nodes);
  // CHECK-NEXT: 1999000 1000 1000
}
