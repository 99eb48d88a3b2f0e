// Lanes of a warp that share volatile memory. Polling a flag is fine, but data needs __syncwarp.
// RUN: %build
// RUN: %ptxrt compile %s --no-toolkit -O0 -o %t.O0.ptx

__device__ void sync_if(bool fixed) {
  if (fixed) {
    __syncwarp();
  }
}

// RUN: %finds scan --block 64 --arg zeros:i32:64 --arg bool:false
// RUN: %clean scan --block 64 --arg zeros:i32:64 --arg bool:true
extern "C" __global__ void scan(int *out, bool fixed) {
  __shared__ volatile int cells[64];
  const unsigned me = threadIdx.x;
  cells[me] = 1;
  __syncthreads();
  for (unsigned step = 1; step < 32; step *= 2) {
    const int below = me % 32 >= step ? cells[me - step] : 0;
    sync_if(fixed);
    cells[me] += below;
    __syncwarp();
  }
  out[me] = cells[me];
}
// scan: check of kernel 'scan': reliance on lockstep in shared memory: nothing orders this volatile {{store after a volatile load|load after a volatile store}} by another lane of the warp, at offset {{[0-9]+}} of the 256-byte shared variable 'cells'
// scan-DAG: lockstep.cu:[[@LINE-8]]:
// scan-DAG: lockstep.cu:[[@LINE-7]]:
// scan: put __syncwarp() between the accesses

// A sync orders only the lanes of its mask.
// RUN: %finds broadcast --block 32 --arg zeros:i32:33 --arg u32:0xffff
// RUN: %clean broadcast --block 32 --arg zeros:i32:33 --arg u32:0xffffffff
extern "C" __global__ void broadcast(volatile int *cells, unsigned mask) {
  if (threadIdx.x == 0) {
    cells[32] = 7;
  }
  __syncwarp((mask >> threadIdx.x & 1) != 0 ? mask : ~mask);
  cells[threadIdx.x] = cells[32];
}
// broadcast: reliance on lockstep in global memory

// The value decides a branch, as a flag's does, but nobody waits for it.
// RUN: %finds vote --block 32 --arg zeros:i32:32 --arg bool:false
// RUN: %clean vote --block 32 --arg zeros:i32:32 --arg bool:true
extern "C" __global__ void vote(int *out, bool fixed) {
  __shared__ volatile int any;
  any = 0;
  __syncwarp();
  if (threadIdx.x == 0) {
    any = 1;
  }
  sync_if(fixed);
  if (any != 0) {
    atomicAdd(out, 1);
  }
}
// vote: reliance on lockstep

// The value ends a loop, as a flag's does, but each round stores it anew.
// RUN: %finds work_queue --block 32 --arg zeros:i32:257 --arg bool:false
// RUN: %clean work_queue --block 32 --arg zeros:i32:257 --arg bool:true
extern "C" __global__ void work_queue(int *items, bool fixed) {
  __shared__ volatile int first;
  first = 0;
  for (;;) {
    __syncwarp();
    if (threadIdx.x == 0) {
      first = atomicAdd(&items[256], 32);
    }
    sync_if(fixed);
    const int own = first + threadIdx.x;
    if (own >= 256) {
      break;
    }
    atomicAdd(&items[own], 1);
  }
}
// work_queue: reliance on lockstep

// A load that is retried until a store wins does not count as polling, nor does one in an accessor.
// RUN: %finds tags --block 32 --arg zeros:i32:1
extern "C" __global__ void tags(volatile int *bin) {
  int tagged = 0;
  do {
    *bin = tagged = threadIdx.x << 8 | ((*bin & 0xFF) + 1);
  } while (*bin != tagged);
}
// tags: reliance on lockstep

// RUN: %finds accessor --block 32 --arg zeros:i32:33 --arg bool:false
// RUN: %clean accessor --block 32 --arg zeros:i32:33 --arg bool:true
__device__ __noinline__ int peek(const volatile int *word) { return *word; }
extern "C" __global__ void accessor(volatile int *cells, bool fixed) {
  const int next = peek(cells + threadIdx.x + 1);
  sync_if(fixed);
  cells[threadIdx.x] = next + 1;
}
// accessor: reliance on lockstep

// An atomic whose result is unused does not count as polling.
// RUN: %finds counter --block 32 --arg zeros:i32:33 --arg bool:false
// RUN: %clean counter --block 32 --arg zeros:i32:33 --arg bool:true
extern "C" __global__ void counter(int *words, bool fixed) {
  volatile int *const count = words + 32;
  if (threadIdx.x == 0) {
    *count = 0;
  }
  sync_if(fixed);
  atomicAdd(words + 32, 1);
  words[threadIdx.x] = *count;
}
// counter: reliance on lockstep

// Lanes may all store one value, and may test a global flag that is only ever set.
// RUN: %clean harmless --block 32 --arg zeros:i32:34
extern "C" __global__ void harmless(volatile int *words) {
  words[32] = 7;
  words[threadIdx.x] = words[32];
  if (threadIdx.x == 3) {
    words[33] = 1;
  }
  if (words[33] != 0) {
    words[threadIdx.x] = 0;
  }
}

// Lanes that wait for one another do not count on lockstep, however a compiler shapes the wait.
// RUN: %clean waits --grid 7 --block 32 --arg zeros:i32:224
// RUN: %run %t.O0.ptx --check --kernel waits --grid 7 --block 32 --arg zeros:i32:224
// RUN: %if nvcc %{ %nvcc -w -ptx -arch=sm_90 %s -o %t.nvcc.ptx && \
// RUN:   %run %t.nvcc.ptx --check --kernel waits --grid 7 --block 32 --arg zeros:i32:224 %}
__device__ __noinline__ bool is_set(int flag) { return flag != 0; }

extern "C" __global__ void waits(int *out) {
  __shared__ volatile int flag;
  __shared__ volatile int data;
  flag = 0;
  __syncwarp();
  if (threadIdx.x == 9) {
    data = 5;
    flag = 1;
  }
  int seen = 0;
  if (blockIdx.x == 0) {
    while (flag == 0) {
    }
  } else if (blockIdx.x == 1) {
    while ((seen = flag) == 0) {
      __nanosleep(20);
    }
  } else if (blockIdx.x == 2) {
    while (peek(&flag) == 0) {
    }
  } else if (blockIdx.x == 3) {
    while (!is_set(flag)) {
    }
  } else if (blockIdx.x == 4) {
    for (bool is_done = false; !is_done;) {
      if (seen = flag; seen != 0) {
        is_done = true;
      }
    }
  } else if (blockIdx.x == 5) {
    for (; seen < 1 << 30 && flag == 0; ++seen) {
    }
  } else {
    while (atomicAdd(const_cast<int *>(&flag), 0) == 0) {
    }
  }
  out[blockIdx.x * 32 + threadIdx.x] = data + seen;
}

// RUN: %clean locked --block 64 --arg zeros:i32:2
extern "C" __global__ void locked(int *words) {
  volatile int *const total = words + 1;
  while (atomicCAS(words, 0, 1) != 0) {
  }
  *total += 1;
  atomicExch(words, 0);
}

// Nor does a search that stops early once any lane has found something.
// RUN: %clean early_out --block 32 --arg zeros:i32:2
extern "C" __global__ void early_out(int *words) {
  volatile int *const is_found = words + 1;
#pragma unroll
  for (unsigned round = 0; round < 4; ++round) {
    if (*is_found != 0) {
      return;
    }
    if (round * 32 + threadIdx.x == 40) {
      *is_found = 1;
    }
  }
}
