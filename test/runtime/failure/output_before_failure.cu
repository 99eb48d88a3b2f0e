// Every call that returned is delivered, though the kernel fails while other warps are in
// mid-record or wait for room.
// SEEDS: 1 --check, 2, 3
// DEFINE: %{shape} = --grid 4 --block 256 --buffer 64K
// RUN: %exits 1 %run %kernel --kernel fail %{shape} --arg i32:0 --arg null > %t 2> %t.err
// RUN: FileCheck %s --check-prefix TRAP < %t.err
// RUN: %python %S/Inputs/check_prefixes.py %t
// TRAP: ptxrt: kernel 'fail' trapped

// A bare trap instruction has no fence before it.
// RUN: %exits 1 %run %kernel --kernel fail %{shape} --arg i32:1 --arg null > %t 2> %t.err
// RUN: FileCheck %s --check-prefix TRAP < %t.err
// RUN: %python %S/Inputs/check_prefixes.py %t

// RUN: %exits 1 %run %kernel --kernel fail %{shape} --arg i32:2 --arg null > %t 2> %t.err
// RUN: FileCheck %s --check-prefix FAULT < %t.err
// RUN: %python %S/Inputs/check_prefixes.py %t
// FAULT: ptxrt: kernel 'fail' used a bad address
#include "../Inputs/ring_access.h"

PTXRT_KERNEL void fail(int how, int *nowhere) {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  for (int line = 0; line < 100000; ++line) {
    printf("%d %d of thread %d\n", me, line, me);
    if (me == 77 && line == 49) {
      if (how == 0) {
        ptxrt_trap();
      }
      if (how == 1) {
        __builtin_trap();
      }
      *static_cast<volatile int *>(nowhere) = 1;
    }
  }
}

// Here each warp surely has a record that is never finished, between calls that all must arrive.
// RUN: %exits 1 %run %kernel --kernel holes --block 128 > %t 2> %t.err
// RUN: %expect-lines by-first-word %t "(f'{t} {n}' for t, n in product(range(128), range(8)))"
// RUN: not grep -E 'damaged|overwritten' %t.err
PTXRT_KERNEL void holes() {
  for (unsigned line = 0; line < 8; ++line) {
    if (threadIdx.x == line * 16) {
      const ptxrt::abi::ring_state &ring = ptxrt_state.ring;
      ring.records[ptxrt::devicelib::reserve_record(ring, 36 + line * 100) / 4] = ~0U;
    }
    printf("%u %u\n", threadIdx.x, line);
  }
  __syncthreads();
  ptxrt_trap();
}
