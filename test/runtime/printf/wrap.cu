// Positions pass 2^32, while writers wait for a reader whose own output is read slowly. Every ring
// starts just short of that, and the asserts show that this one crosses it.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --kernel before --kernel flood --kernel after --grid 4 --block 96 --buffer 64K \
// RUN:   | %python %S/Inputs/slow_cat.py > %t
// RUN: %expect-lines by-first-word %t \
// RUN:   "(f'{t} ' + str(n).rjust(t % 50) for t, n in product(range(384), range(40)))"
#include "../Inputs/ring_access.h"

__device__ uint64_t reader_position() {
  return ptxrt::atomic_load<ptxrt::order::relaxed, ptxrt::scope::system>(
      &ptxrt_state.ring.mailbox->consumed);
}

PTXRT_KERNEL void before() { assert(reader_position() >> 32 == 0); }

PTXRT_KERNEL void flood() {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  for (int line = 0; line < 40; ++line) {
    printf("%d %*d\n", me, me % 50, line);
  }
}

PTXRT_KERNEL void after() { assert(reader_position() >> 32 == 1); }
