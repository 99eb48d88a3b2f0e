// Races within a block. Each kernel has a race with `fixed` off, and clean with it on.
// RUN: %build
#include <ptxrt/ptxrt.h>

// A read that comes first finds an uninitialised value, but the race is the cause.
// RUN: %finds no_barrier --block 64 --arg zeros:i32:64 --arg bool:false
// RUN: %clean no_barrier --block 64 --arg zeros:i32:64 --arg bool:true
extern "C" __global__ void no_barrier(int *out, bool fixed) {
  __shared__ int tile[64];
  tile[threadIdx.x] = out[threadIdx.x];
  if (fixed) {
    __syncthreads();
  }
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
// no_barrier: check of kernel 'no_barrier': data race in shared memory: nothing orders this 4-byte {{load|store}} after a 4-byte {{store|load}}, at offset {{[0-9]+}} of the 256-byte shared variable 'tile'
// no_barrier-NEXT: block [0,0,0], thread [{{[0-9]+}},0,0], PTX line {{[0-9]+}}: {{ld|st}}.shared
// no_barrier-DAG: at {{.*}}shared_races.cu:[[@LINE-8]]:
// no_barrier-DAG: at {{.*}}shared_races.cu:[[@LINE-5]]:
// no_barrier-DAG: the earlier access: kernel 'no_barrier', block [0,0,0], thread [{{[0-9]+}},0,0], PTX line

// Lanes need not run in lockstep, and a shuffle orders no memory.
// RUN: %finds no_warp_sync --block 32 --arg zeros:i32:32 --arg bool:false
// RUN: %clean no_warp_sync --block 32 --arg zeros:i32:32 --arg bool:true
extern "C" __global__ void no_warp_sync(int *out, bool fixed) {
  __shared__ int tile[32];
  tile[threadIdx.x] = out[threadIdx.x];
  const unsigned other = __shfl_xor_sync(~0U, threadIdx.x, 1);
  if (fixed) {
    __syncwarp();
  }
  out[threadIdx.x] = tile[other];
}
// no_warp_sync: data race in shared memory: nothing orders this 4-byte load after a 4-byte store
// no_warp_sync: put __syncwarp() between the accesses

// All but one of 1,024 readers are ordered before the store.
// RUN: %finds one_late_reader --block 1024 --arg zeros:i32:1024 --arg bool:false
// RUN: %clean one_late_reader --block 1024 --arg zeros:i32:1024 --arg bool:true
extern "C" __global__ void one_late_reader(int *out, bool fixed) {
  __shared__ int value;
  __shared__ int readers;
  if (threadIdx.x == 0) {
    value = readers = 0;
  }
  __syncthreads();
  out[threadIdx.x] = value;
  if (fixed || threadIdx.x != 617) {
    __threadfence_block();
  }
  if (atomicAdd(&readers, 1) == 1023) {
    __threadfence_block();
    value = 1;
  }
}
// one_late_reader: nothing orders this 4-byte store after a 4-byte load
// one_late_reader: the earlier access: {{.*}} thread [617,0,0]

// Neighbouring bytes are different locations.
// RUN: %finds bytes --block 64 --arg u32:2
// RUN: %clean bytes --block 64 --arg u32:1
extern "C" __global__ void bytes(unsigned sharers) {
  __shared__ char letters[64];
  letters[threadIdx.x / sharers] = static_cast<char>('a' + threadIdx.x % 2);
  __syncthreads();
  assert(letters[0] == 'a');
}
// bytes: nothing orders this 1-byte store after a 1-byte store

// A barrier orders only the warps that come to it, and one that only arrives acquires nothing.
// RUN: %finds named_barrier --block 96 --arg zeros:i32:96 --arg u32:2
// RUN: %finds named_barrier --block 96 --arg zeros:i32:96 --arg u32:0
// RUN: %clean named_barrier --block 96 --arg zeros:i32:96 --arg u32:1
extern "C" __global__ void named_barrier(int *out, unsigned reader) {
  __shared__ int tile[96];
  const unsigned warp = threadIdx.x / 32;
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = out[threadIdx.x];
  if (warp == 0) { // NOLINT(bugprone-branch-clone): it does not read asm
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (warp == 1) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
  }
  if (warp == reader) {
    out[threadIdx.x] = tile[threadIdx.x % 32] + tile[32 + (threadIdx.x + 1) % 32];
  }
}
// named_barrier: data race in shared memory

// Threads that have exited count as arrived.
// RUN: %clean early_exit --block 100 --arg zeros:i32:100
extern "C" __global__ void early_exit(int *out) {
  __shared__ int tile[100];
  tile[threadIdx.x] = out[threadIdx.x];
  if (threadIdx.x >= 40) {
    return;
  }
  __syncthreads();
  out[threadIdx.x] = tile[99 - threadIdx.x];
}

// An atomic races with a plain access.
// RUN: %finds atomic_and_plain --block 64 --arg zeros:i32:64 --arg bool:false
// RUN: %clean atomic_and_plain --block 64 --arg zeros:i32:64 --arg bool:true
extern "C" __global__ void atomic_and_plain(int *out, bool fixed) {
  __shared__ int total;
  if (threadIdx.x == 0) {
    total = 0;
  }
  __syncthreads();
  atomicAdd(&total, 1);
  if (fixed) {
    __syncthreads();
  }
  out[threadIdx.x] = total;
}
// atomic_and_plain: nothing orders this {{.*}}4-byte {{atomic after a 4-byte load|load after a device-scope 4-byte atomic}}
