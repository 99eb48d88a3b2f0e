// Barriers and collectives that are misused, and threads that wait for ever.
// RUN: %build

// RUN: %finds absent_lanes --block 32 --arg u32:0xffffffff
// RUN: %clean absent_lanes --block 32 --arg u32:0x00ffffff
extern "C" __global__ void absent_lanes(unsigned mask) {
  if (threadIdx.x < 24) {
    __syncwarp(mask);
  }
  asm volatile("barrier.sync 0;");
}
// absent_lanes: check of kernel 'absent_lanes': deadlock
// absent_lanes-DAG: 24 threads of 'absent_lanes' (from block [0,0,0], thread [0,0,0] to block [0,0,0], thread [23,0,0])
// absent_lanes-DAG: wait at a warp collective of mask 0xffffffff, which lanes 0xff000000 never reach, PTX line
// absent_lanes-DAG: synchronisation.cu:[[@LINE-7]]:
// absent_lanes-DAG: 8 threads of 'absent_lanes' (from block [0,0,0], thread [24,0,0] to block [0,0,0], thread [31,0,0])
// absent_lanes-DAG: wait at barrier 0, PTX line

// RUN: %finds other_barrier --block 64 --arg u32:1
// RUN: %clean other_barrier --block 64 --arg u32:0
extern "C" __global__ void other_barrier(unsigned step) {
  asm volatile("barrier.sync %0;" ::"r"(threadIdx.x / 32 * step));
}
// other_barrier: deadlock
// other_barrier: wait at barrier 0
// other_barrier: wait at barrier 1

// RUN: %finds two_counts --block 96 --arg u32:64
// RUN: %clean two_counts --block 96 --arg u32:96
extern "C" __global__ void two_counts(unsigned count) {
  asm volatile("bar.sync 1, %0;" ::"r"(threadIdx.x / 32 == 1 ? count : 96));
}
// two_counts: threads reach barrier 1 with counts of {{64 and 96|96 and 64}}

// A grid of one block for each SM can meet at a barrier.
// RUN: %clean whole_grid --grid 132 --block 128 --arg zeros:u32:1
// RUN: %run %t.ptx --kernel whole_grid --grid 264 --block 128 --arg zeros:u32:1
extern "C" __global__ void whole_grid(unsigned *arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) != gridDim.x) {
    }
  }
  __syncthreads();
}

// Two copies of an aligned barrier, within a warp and between warps. Unaligned ones may be copied.
// RUN: %finds two_copies --block 64 --arg u32:16
// RUN: %finds two_copies --block 64 --arg u32:32
// RUN: %clean two_copies --block 64 --arg u32:64
// RUN: %clean unaligned_copies --block 64 --arg u32:16
extern "C" __global__ void two_copies(unsigned split) {
  if (threadIdx.x < split) { // NOLINT(bugprone-branch-clone): it does not read asm
    asm volatile("bar.sync 0; // left");
  } else {
    asm volatile("bar.sync 0; // right");
  }
}
// two_copies: threads reach barrier 0 through different instructions
// two_copies-DAG: synchronisation.cu:[[@LINE-6]]:
// two_copies-DAG: synchronisation.cu:[[@LINE-5]]:
extern "C" __global__ void unaligned_copies(unsigned split) {
  if (threadIdx.x < split) { // NOLINT(bugprone-branch-clone): it does not read asm
    asm volatile("barrier.sync 0; // left");
  } else {
    asm volatile("barrier.sync 0; // right");
  }
}

// The thread that would set the flag waits at the barrier, and another block spins on it too.
// RUN: %finds spinning --grid 2 --block 64 --arg zeros:i32:1 --arg bool:false
// RUN: %clean spinning --grid 2 --block 64 --arg zeros:i32:1 --arg bool:true
extern "C" __global__ void spinning(volatile int *flag, bool fixed) {
  const bool sets = blockIdx.x == 1 && threadIdx.x == 0;
  if (sets && fixed) {
    *flag = 1;
  }
  while (threadIdx.x == 63 && *flag == 0) {
    __nanosleep(100);
  }
  __syncthreads();
  if (sets) {
    *flag = 1;
  }
}
// spinning: deadlock; every thread waits, or spins on memory that cannot change
// spinning-DAG: 2 threads of 'spinning'
// spinning-DAG: wait in a loop, at or after, PTX line {{[0-9]+}}: ld.volatile.global
// spinning-DAG: 126 threads of 'spinning'

// The report locates a loop that touches no memory after the last call, and not within it.
// RUN: %finds after_printf --arg i32:1
extern "C" __global__ void after_printf(int stays) {
  printf("here\n");
  while (stays != 0) { // NOLINT(bugprone-infinite-loop)
    asm volatile("");
  }
}
// after_printf:      waits in a loop, at or after, PTX line {{[0-9]+}}: a compiled call of printf
// after_printf-NEXT: synchronisation.cu:[[@LINE-6]]:

// A loop that counts its tries may end, so it gets only a warning.
// RUN: %python %S/Inputs/await_line.py 'may be a deadlock' %run %t.ptx --check --kernel patient --arg zeros:i32:1
extern "C" __global__ void patient(const volatile int *flag) {
  for (long tries = 0; tries < 1L << 50 && *flag == 0; ++tries) {
    __nanosleep(1000);
  }
}

// A loop that waits for the clock is no deadlock either.
// RUN: %run %t.ptx --check --kernel delay
extern "C" __global__ void delay() {
  for (const long long start = clock64(); clock64() - start < 1'300'000'000;) {
    __nanosleep(10000);
  }
}
