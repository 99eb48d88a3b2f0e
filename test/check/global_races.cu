// Happens-before between blocks, by PTX's memory model.
// RUN: %build
#include <ptxrt/atomic.hpp>

using ptxrt::order;
using ptxrt::scope;

// RUN: %finds same_cell --grid 2 --arg zeros:i32:2 --arg u32:0
// RUN: %clean same_cell --grid 2 --arg zeros:i32:2 --arg u32:1
extern "C" __global__ void same_cell(int *out, unsigned stride) {
  out[blockIdx.x * stride] = static_cast<int>(blockIdx.x);
}
// same_cell: data race in global memory: nothing orders this 4-byte store after a 4-byte store, at offset 0 of a 8-byte allocation
// same_cell-DAG: block [0,0,0], thread [0,0,0], PTX line
// same_cell-DAG: block [1,0,0], thread [0,0,0], PTX line

// Launches of one stream are ordered.
// RUN: %clean rotate --kernel rotate --grid 2 --arg zeros:u32:4
extern "C" __global__ void rotate(unsigned *cells) {
  cells[(blockIdx.x + ++cells[2 + blockIdx.x]) % 2] += 1;
}

/// The ways to send a flag, and to receive one. Only `by_order` and `by_fence` order two blocks.
enum sync_method : unsigned char {
  relaxed_only,
  block_fence,
  block_order,
  too_early,
  by_order,
  by_fence
};

__device__ void send(int *flag, sync_method how) {
  if (how == by_fence) {
    ptxrt::fence<order::acq_rel, scope::device>();
  } else if (how == block_fence) {
    ptxrt::fence<order::seq_cst, scope::block>();
  }
  if (how == by_order) {
    ptxrt::atomic_add<order::release, scope::device>(flag, 1);
  } else if (how == block_order) {
    ptxrt::atomic_add<order::release, scope::block>(flag, 1);
  } else {
    ptxrt::atomic_add<order::relaxed, scope::device>(flag, 1);
  }
}

__device__ void receive(const int *flag, int count, sync_method how) {
  if (how == too_early) {
    ptxrt::fence<order::seq_cst, scope::system>();
  }
  while ((how == by_order ? ptxrt::atomic_load<order::acquire, scope::device>(flag)
          : how == block_order
              ? ptxrt::atomic_load<order::acquire, scope::block>(flag)
              : ptxrt::atomic_load<order::relaxed, scope::device>(flag)) != count) {
  }
  if (how == by_fence) {
    ptxrt::fence<order::acq_rel, scope::device>();
  } else if (how == block_fence) {
    ptxrt::fence<order::seq_cst, scope::block>();
  }
}

// Every block but the last fills a row, and one of its threads says so. The last block adds them up.
// DEFINE: %{rows} = rows --grid 4 --block 40 --arg zeros:i32:160 --arg zeros:i32:1
// RUN: for out in 4 5; do for in in 4 5; do %clean %{rows} --arg u8:$out --arg u8:$in || exit; done; done
// RUN: for out in 0 1 2; do %finds %{rows} --arg u8:$out --arg u8:4 || exit; done
// RUN: for in in 0 1 2 3; do %finds %{rows} --arg u8:4 --arg u8:$in || exit; done
extern "C" __global__ void rows(int *cells, int *flag, sync_method out, sync_method in) {
  if (blockIdx.x != 3) {
    cells[blockIdx.x * 40 + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      send(flag, out);
    }
    return;
  }
  if (threadIdx.x == 39) {
    receive(flag, 3, in);
  }
  __syncthreads();
  cells[120 + threadIdx.x] = cells[threadIdx.x] + cells[40 + threadIdx.x] + cells[80 + threadIdx.x];
}
// rows: data race in global memory

// Block scope is enough within a block.
// RUN: %clean near --block 64 --arg zeros:i32:1 --arg zeros:i32:1 --arg u8:1 --arg u8:2
// RUN: %clean near --block 64 --arg zeros:i32:1 --arg zeros:i32:1 --arg u8:4 --arg u8:1
// RUN: %finds near --block 64 --arg zeros:i32:1 --arg zeros:i32:1 --arg u8:0 --arg u8:2
extern "C" __global__ void near(int *cell, int *flag, sync_method out, sync_method in) {
  if (threadIdx.x == 63) {
    *cell = 1;
    send(flag, out);
  } else if (threadIdx.x == 0) {
    receive(flag, 1, in);
    *cell = 2;
  }
}
// near: nothing orders this 4-byte store after a 4-byte store

// Atomics of block scope race between blocks.
// RUN: %finds narrow_atomics --grid 2 --block 32 --arg zeros:i32:1
// RUN: %clean narrow_atomics --grid 1 --block 64 --arg zeros:i32:1
extern "C" __global__ void narrow_atomics(int *total) {
  ptxrt::atomic_add<order::relaxed, scope::block>(total, 1);
}
// narrow_atomics: nothing orders this block-scope 4-byte atomic after a block-scope 4-byte atomic

// Another thread's store ends a release sequence, and its atomic does not.
// RUN: %finds relay --grid 3 --arg zeros:i32:1 --arg zeros:i32:1 --arg bool:false
// RUN: %clean relay --grid 3 --arg zeros:i32:1 --arg zeros:i32:1 --arg bool:true
extern "C" __global__ void relay(int *cell, int *flag, bool fixed) {
  if (blockIdx.x == 0) {
    *cell = 1;
    send(flag, by_order);
  } else if (blockIdx.x == 1) {
    receive(flag, 1, relaxed_only);
    fixed ? send(flag, relaxed_only) : ptxrt::atomic_store<order::relaxed, scope::device>(flag, 2);
  } else {
    receive(flag, 2, relaxed_only);
    receive(flag, 2, by_order);
    *cell = 2;
  }
}
// relay: nothing orders this 4-byte store after a 4-byte store

// The last to count has observed every other count, and may reset the counter with a plain store.
// RUN: %clean last_resets --grid 8 --block 4 --arg zeros:i32:1 --arg i32:31
// RUN: %finds last_resets --grid 8 --block 4 --arg zeros:i32:1 --arg i32:20
extern "C" __global__ void last_resets(int *count, int last) {
  if (atomicAdd(count, 1) == last) {
    *count = 100;
  }
}
// last_resets: data race in global memory

// A lock that passes through 2,000 threads.
// RUN: %clean locked --grid 250 --block 8 --arg zeros:i32:1 --arg zeros:i32:1 --arg bool:true
// RUN: %finds locked --grid 250 --block 8 --arg zeros:i32:1 --arg zeros:i32:1 --arg bool:false
extern "C" __global__ void locked(int *total, int *lock, bool fixed) {
  while (ptxrt::atomic_cas<order::acquire, scope::device>(lock, 0, 1) != 0) {
  }
  *total += 1;
  if (fixed) {
    __threadfence();
  }
  atomicExch(lock, 0);
}
// locked: nothing orders this 4-byte load after a 4-byte store

// A strong load orders the store that it reads for its own thread, and for no other.
// RUN: %clean third_party --block 64 --arg zeros:i32:2 --arg u32:1
// RUN: %finds third_party --block 64 --arg zeros:i32:2 --arg u32:33
extern "C" __global__ void third_party(int *cells, unsigned reader) {
  if (threadIdx.x == 0) {
    send(cells, relaxed_only);
  } else if (threadIdx.x == 1) {
    receive(cells, 1, relaxed_only);
  }
  if (threadIdx.x == reader) {
    cells[1] = cells[0];
  }
}
// third_party: data race in global memory

// The report says when only the receiver's fence is missing.
// RUN: %exits 1 %run %t.ptx --check --kernel %{rows} --arg u8:5 --arg u8:0 2>&1 | grep 'has not acquired it'
// RUN: %exits 1 %run %t.ptx --check --kernel %{rows} --arg u8:0 --arg u8:0 2>&1 | not grep 'has not acquired it'
