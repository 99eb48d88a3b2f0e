// Threads make independent progress, so one may spin until another acts.
// RUN: %ptxrt compile %kernel --arch sm_90 -o %t.ptx
// DEFINE: %{counts} = --arg zeros:i32:1 --dump 0 | FileCheck %s --match-full-lines
// CHECK: 64

__device__ int position_from_end() {
  return (gridDim.x - blockIdx.x) * blockDim.x - 1 - threadIdx.x;
}

// Each thread waits for the one after it: a lane of its warp, another warp or another block.
// RUN: %run %t.ptx --kernel on_volatile --block 64 %{counts}
// RUN: %run %t.ptx --kernel on_volatile --grid 16 --block 4 %{counts}
extern "C" __global__ void on_volatile(volatile int *ticket) {
  while (*ticket != position_from_end()) {
  }
  *ticket = position_from_end() + 1;
}

// RUN: %run %t.ptx --kernel on_acquire --grid 2 --block 32 %{counts}
extern "C" __global__ void on_acquire(int *ticket) {
  while (__atomic_load_n(ticket, __ATOMIC_ACQUIRE) != position_from_end()) {
    __nanosleep(100);
  }
  __atomic_store_n(ticket, position_from_end() + 1, __ATOMIC_RELEASE);
}

// The lane that the others spin on needs its active mask first.
// RUN: %run %t.ptx --kernel past_activemask --block 32 %{counts}
extern "C" __global__ void past_activemask(int *flag) {
  if (threadIdx.x == 31) {
    atomicExch(flag, 63 + __popc(__activemask()));
  }
  while (atomicAdd(flag, 0) == 0) {
  }
}

// RUN: %run %t.ptx --kernel under_lock --grid 2 --block 32 %{counts}
__device__ int lock;
extern "C" __global__ void under_lock(volatile int *count) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  const int before = *count;
  __nanosleep(1000);
  *count = before + 1;
  __threadfence_system();
  atomicExch(&lock, 0);
}
