// Converged lanes get the result of lockstep on every engine, and from nvcc's PTX too.
// DEFINE: %{launch} = --grid 8,24 --block 128 --arg zeros:i32:24576 --arg zeros:i32:49152 --arg i32:0
// DEFINE: %{right} = --dump 0 > %t.out && %python %S/../../runtime/collectives/Inputs/check_lockstep.py %t.out
// RUN: %ptxrt compile %kernel -o %t.ptx
// RUN: for engine in quick optimized loops; do \
// RUN:   env PTXRT_CPU_ENGINE=$engine PTXRT_CPU_TRACE=1 %run %t.ptx --kernel idioms %{launch} 2> %t.trace %{right} && \
// RUN:   grep "the $engine engine" %t.trace || exit 1; done
// RUN: %if nvcc %{ for flag in -O3 -G; do %nvcc -w -ptx -arch=sm_90 -std=c++20 $flag %s -o %t.nvcc.ptx && \
// RUN:   %run %t.nvcc.ptx --kernel idioms %{launch} %{right} || exit 1; done %}
#include "../../runtime/collectives/Inputs/lockstep_idioms.h"

// DEFINE: %{each} = %python %S/Inputs/every_engine.py --scratch %t.bin %ptxrt %t.ptx

// A seeded schedule does not keep lanes converged.
// RUN: %{each} --kernel mirror --block 50 --words 50 --arg u32:0 --model 'i ^ 1'
// RUN: %run %t.ptx --kernel mirror --block 50 --arg zeros:u32:50 --arg u32:0 --dump 0 --seed 1 | grep 3452816845
// Lanes wait for one that works for thousands of time slices.
// RUN: %{each} --kernel mirror --block 50 --words 50 --arg u32:10000000 --model 'i ^ 1'
extern "C" __global__ void mirror(unsigned *out, unsigned delay) {
  __shared__ volatile unsigned cells[50];
  for (unsigned round = 0; threadIdx.x == 3 && round < delay; ++round) {
    asm volatile("");
  }
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

// The leader of block 1 waits for block 0, whose leader has much to do. Neither spins on its warp.
// RUN: %{each} --kernel after_leader --grid 2 --block 32 --words 64 --model 200000
__device__ unsigned work_done;
extern "C" __global__ void after_leader(unsigned *out) {
  __shared__ volatile unsigned seen;
  if (threadIdx.x == 7) {
    for (unsigned round = 0; blockIdx.x == 0 && round < 200000; ++round) {
      atomicAdd(&work_done, 1);
    }
    while (atomicAdd(&work_done, 0) != 200000) {
    }
    seen = atomicAdd(&work_done, 0);
  }
  out[blockIdx.x * 32 + threadIdx.x] = seen;
}

// A lane may overtake one that spins on it, even if the spin loop stores and so looks like work.
// RUN: %{each} --engines quick --kernel past_heartbeat --block 2 --words 2 --model 'i + 1'
extern "C" __global__ void past_heartbeat(volatile unsigned *words) {
  do {
    words[threadIdx.x] = threadIdx.x == 0 ? 1 : 0;
  } while (threadIdx.x == 0 && words[1] != 2);
  if (threadIdx.x == 1) {
    words[1] = 2;
  }
}

// Lanes that have spun on one another reconverge, also past malloc and an indirect call.
// RUN: %run %t.ptx --kernel after_lock --grid 40 --block 96 --arg zeros:u32:3 --dump 0 | FileCheck %s --match-full-lines
// CHECK:      0
// CHECK-NEXT: 3840
// CHECK-NEXT: 3840
__device__ __noinline__ void post(volatile unsigned *cell, unsigned value) { *cell = value; }
__device__ void (*poster)(volatile unsigned *, unsigned) = post;

extern "C" __global__ void after_lock(unsigned *words) {
  __shared__ unsigned *volatile blocks[3];
  volatile unsigned *const shared_words = words;
  do {
    while (shared_words[0] != 0) {
    }
  } while (atomicCAS(words, 0, 1) != 0);
  shared_words[1] += 1;
  __threadfence();
  shared_words[0] = 0;
  __syncwarp();

  const unsigned lane = threadIdx.x % 32;
  if (lane == 30) {
    blocks[threadIdx.x / 32] = static_cast<unsigned *>(malloc(32 * sizeof(unsigned)));
  }
  unsigned *const cells = blocks[threadIdx.x / 32];
  poster(cells + lane, lane);
  atomicAdd(words + 2, cells[31 - lane] == 31 - lane ? 1 : 0);
}

// Some code has a fence between its steps, and no volatile.
// RUN: %{each} --kernel fenced --block 32 --words 32 --model 'i + 1'
extern "C" __global__ void fenced(unsigned *out) {
  out[threadIdx.x] = 1;
  for (unsigned step = 1; step < 32; step *= 2) {
    __threadfence_block();
    const unsigned below = threadIdx.x >= step ? out[threadIdx.x - step] : 0;
    __threadfence();
    out[threadIdx.x] += below;
  }
}
