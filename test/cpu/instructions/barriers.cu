// Named barriers, threads that exit, and barriers that are misused.
// RUN: %ptxrt compile %kernel --arch sm_90 -o %t.ptx -- --cuda-feature=+ptx80

// A producer warp hands values to a consumer warp through two named barriers. A third is idle.
// RUN: %run %t.ptx --kernel named --block 96 | FileCheck %s --check-prefix NAMED
// NAMED: sum 4950
extern "C" __global__ void named() {
  __shared__ int slot;
  int sum = 0;
  for (int round = 0; round < 100 && threadIdx.x < 64; ++round) {
    if (threadIdx.x < 32) {
      if (threadIdx.x == 31) {
        slot = round;
      }
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += slot;
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  if (threadIdx.x == 32) {
    printf("sum %d\n", sum);
  }
}

// Threads that have exited do not hold up a barrier of the whole block, or a warp collective.
// RUN: %run %t.ptx --kernel exited --block 1024 | FileCheck %s --check-prefix EXITED
// EXITED: 34 threads, lanes 49249249
extern "C" __global__ void exited() {
  if (threadIdx.x % 3 != 0 || threadIdx.x >= 100) {
    return;
  }
  const int threads = __syncthreads_count(1);
  const unsigned lanes = __ballot_sync(~0U, 1);
  if (threadIdx.x == 0) {
    printf("%d threads, lanes %x\n", threads, lanes);
  }
}

// A barrier with a count waits for that many, even if they will never come.
// RUN: %exits 1 %run %t.ptx --kernel short_of_count --block 96 2>&1 | FileCheck %s --check-prefix DEADLOCK
extern "C" __global__ void short_of_count() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");
  }
}

// RUN: %exits 1 %run %t.ptx --kernel two_barriers --block 64 2>&1 | FileCheck %s --check-prefix DEADLOCK
extern "C" __global__ void two_barriers() { asm volatile("bar.sync %0;" ::"r"(threadIdx.x / 32)); }

// RUN: %exits 1 %run %t.ptx --kernel absent_lane --block 32 2>&1 | FileCheck %s --check-prefix DEADLOCK
// DEADLOCK: block [0,0,0], thread [0,0,0], PTX line {{[0-9]+}}: deadlock
extern "C" __global__ void absent_lane() {
  if (threadIdx.x != 7) {
    __syncwarp();
  }
  __syncthreads();
}

// RUN: %exits 1 %run %t.ptx --kernel outside_mask --block 2 2>&1 | FileCheck %s --check-prefix MASK
// MASK: lane 1 is not in its own warp mask 0x1
extern "C" __global__ void outside_mask() { __syncwarp(1); }

// RUN: %exits 1 %run %t.ptx --kernel barrier_number --arg u32:16 2>&1 | FileCheck %s --check-prefix NUMBER
// NUMBER: there are 16 barriers
extern "C" __global__ void barrier_number(unsigned id) { asm volatile("bar.sync %0;" ::"r"(id)); }

// RUN: %run %t.ptx --kernel arrival_count --arg u32:32
// RUN: %exits 1 %run %t.ptx --kernel arrival_count --arg u32:0 2>&1 | FileCheck %s --check-prefix BAD-COUNT
// RUN: %exits 1 %run %t.ptx --kernel arrival_count --arg u32:0x20000020 2>&1 | FileCheck %s --check-prefix BAD-COUNT
// BAD-COUNT: they count from 1 to 32 whole warps
extern "C" __global__ void arrival_count(unsigned threads) {
  asm volatile("bar.arrive 0, %0;" ::"r"(threads));
}

// Collectives of different kinds do not meet.
// RUN: %exits 1 %run %t.ptx --kernel two_kinds --block 2 2>&1 | FileCheck %s --check-prefix DEADLOCK
extern "C" __global__ void two_kinds() {
  if (threadIdx.x == 0) { // NOLINT(bugprone-branch-clone): the assembly differs
    asm volatile("{ .reg .pred leads; elect.sync _|leads, 3; }");
  } else {
    asm volatile("{ .reg .b32 votes; vote.sync.ballot.b32 votes, 1, 3; }");
  }
}
