// --seed chooses a repeatable schedule, and --stats counts atomics, fences and stores to the host.
// RUN: %build

// A seed gives the same order each time, clock included, and another seed another order.
// DEFINE: %{order} = %run %t.ptx --kernel order --grid 6 --block 48
// RUN: %{order} --seed 1 > %t.first
// RUN: env PTXRT_CPU_SEED=1 %{order} | cmp %t.first -
// RUN: %{order} --seed 18446744073709551615 > %t.other
// RUN: not cmp %t.first %t.other
// Blocks are interleaved, and warps split. Without a seed, warps stay whole.
// RUN: cut -d' ' -f1 %t.first | uniq | wc -l | awk '{ exit $1 <= 6 }'
// RUN: grep -qvE ' (ffffffff|0000ffff) ' %t.first
// RUN: %{order} | not grep -vE ' (ffffffff|0000ffff) '
extern "C" __global__ void order() {
  const unsigned lanes = __activemask();
  printf("%u %u %08x %lld\n", blockIdx.x, threadIdx.x, lanes, clock64());
}

// Threads may switch between a volatile load and a store, so updates get lost.
// RUN: %run %t.ptx --kernel lossy --block 64 --arg zeros:i32:1 --seed 1 --dump 0 | awk '{ exit $1 >= 32 }'
extern "C" __global__ void lossy(volatile int *total) { *total = *total + 1; }

// 264 blocks of 64 threads: each thread adds to its SM's counter, and one of each block fences.
// RUN: %run %t.ptx --kernel counted --grid 264 --block 64 --arg zeros:i32:132 --stats 2>&1 | FileCheck %s
extern "C" __global__ void counted(int *by_sm) {
  __shared__ int near;
  atomicExch(&near, 1);
  atomicAdd(&by_sm[__nvvm_read_ptx_sreg_smid()], 1);
  if (threadIdx.x == 0) {
    __threadfence();
  }
}
// CHECK: stats of kernel 'counted', 528 warps:
// CHECK-NEXT: global atomics 16896 32.00 a warp
// CHECK-NEXT: on the hottest address 128 0.24 a warp, 0.76% of all
// CHECK-NEXT: shared atomics 16896
// CHECK: fences 264 0.50 a warp
// CHECK-NEXT: of system scope 0
// CHECK-NEXT: bytes written to host memory 0

// One record: a header of 32 bytes, a word for each lane, and the commit word.
// RUN: env PTXRT_CPU_STATS=1 %run %t.ptx --kernel one_record --block 32 2>&1 | FileCheck %s --check-prefix HOST
extern "C" __global__ void one_record() { printf("%d\n", threadIdx.x); }
// HOST: of system scope 1
// HOST-NEXT: bytes written to host memory 164
// HOST-NEXT: stores to host memory 4

// RUN: %exits 2 %ptxrt run %t.ptx --check --device gpu 2>&1 | grep -e '--check needs the CPU device'
// RUN: %exits 2 %ptxrt run %t.ptx --seed -1 2>&1 | grep -e "--seed: '-1' is not a whole number"
// RUN: %exits 2 env PTXRT_CPU_SEED=x %ptxrt run %t.ptx 2>&1 | grep "PTXRT_CPU_SEED is 'x'"
