// The loop engine and the fibers give the host's results, and fail with the same messages.
// RUN: %ptxrt compile %kernel --arch sm_90 -o %t.ptx
// DEFINE: %{each} = %python %S/Inputs/every_engine.py --scratch %t.bin %ptxrt %t.ptx
// DEFINE: %{all} = %{each} --engines loops,optimized,quick
// DEFINE: %{check} = | FileCheck %s --check-prefix

// RUN: %python %S/Inputs/random_barriers.py %ptxrt %t 12

__device__ unsigned in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned in_grid() {
  return (blockIdx.y * gridDim.x + blockIdx.x) * block_size() + in_block();
}
extern __shared__ unsigned dynamic[];

// Every block runs once, whatever the batches, and each thread has its own indices.
// RUN: %{each} --kernel place --grid 301,7 --block 7,3,2 --words 88494 \
// RUN:   --model 'i // 42 * 65536 + i %% 42 // 21 * 4096 + i %% 21 // 7 * 512 + i %% 7 * 32 + i %% 42 %% 32'
extern "C" __global__ void place(unsigned *out) {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[in_grid()] += (blockIdx.y * gridDim.x + blockIdx.x) << 16 | threadIdx.z << 12 |
                    threadIdx.y << 9 | threadIdx.x << 5 | lane;
}

// Values of each width, a local array and a call live across barriers, in a loop.
// RUN: %{all} --kernel rotate --grid 50 --block 100 --shared 400 --words 5000 --arg u32:7 \
// RUN:   --model 'sum((i - i %% 100 + (i + k) %% 100) * (k + 1) for k in range(1, 8)) + i %% 4 * i + i // 2 + (i * i << 20 >> 32)'
__device__ __noinline__ unsigned from_next(unsigned *through, unsigned mine) {
  through[threadIdx.x] = mine;
  __syncthreads();
  const unsigned next = through[(threadIdx.x + 1) % blockDim.x];
  __syncthreads();
  return next;
}
extern "C" __global__ void rotate(unsigned *out, unsigned rounds) {
  const unsigned self = in_grid();
  volatile unsigned own[4] = {0, self, 2 * self, 3 * self};
  const volatile double half = self / 2.0;
  const double kept = half;
  const unsigned long long wide = 1ULL * own[1] * self << 20;
  unsigned held = self;
  unsigned sum = 0;
  for (unsigned round = 1; round <= rounds; ++round) {
    held = from_next(dynamic, held);
    sum += held * (round + 1);
  }
  out[self] = sum + own[self % 4] + static_cast<unsigned>(kept) + (wide >> 32);
}

// Threads meet through different barrier instructions, after running for very different times, and
// those that have exited count as arrived.
// RUN: %{each} --kernel diverge --grid 9 --block 96 --words 864 \
// RUN:   --model 'i %% 3 and i %% 3 * 10**6 + 20 * sum(t for t in range(96) if t %% 3 == 1) + 32'
extern "C" __global__ void diverge(unsigned *out) {
  __shared__ unsigned total;
  if (threadIdx.x == 0) {
    total = 0;
  }
  __syncthreads();
  unsigned votes = 0;
  if (threadIdx.x % 3 == 0) {
    asm volatile("exit;");
  } else if (threadIdx.x % 3 == 1) {
    for (unsigned step = 0; step < 20 * threadIdx.x; ++step) {
      atomicAdd(&total, 1);
    }
    asm volatile("barrier.red.popc.u32 %0, 0, 1;" : "=r"(votes)::"memory");
    out[in_grid()] = 1000000 + total + votes;
  } else {
    asm volatile("barrier.red.popc.u32 %0, 0, 0;" : "=r"(votes)::"memory");
    out[in_grid()] = 2000000 + total + votes;
  }
}

// Each block finds poison, though it takes over the memory of one that wrote there.
// RUN: %{each} --kernel fresh --grid 200 --block 32 --shared 128 --words 6400 --model '2 * 0xCDCDCDCD'
extern "C" __global__ void fresh(unsigned *out) {
  unsigned own[8];
  volatile unsigned *local = own + threadIdx.x % 8;
  out[in_grid()] = dynamic[threadIdx.x] + *local;
  dynamic[threadIdx.x] = 0;
  *local = 0;
}

// Arithmetic passes a NaN on, and every NaN that is stored is canonical.
// RUN: %{all} --kernel not_a_number --block 4 --words 4 --arg u32:0xFFC00123 --model 0x7FFFFFFF
extern "C" __global__ void not_a_number(float *out, unsigned nan) {
  const float first = __builtin_bit_cast(float, nan) + out[threadIdx.x];
  const float second = first * out[threadIdx.x];
  out[threadIdx.x] = threadIdx.x % 2 == 0 ? first : second * second + first;
}

// Each thread spins on the one after it, in its block or in one that has not started.
// RUN: %{each} --kernel spin --grid 6 --block 40 --words 1 --model 240
extern "C" __global__ void spin(volatile unsigned *ticket) {
  const unsigned mine = gridDim.x * blockDim.x - 1 - in_grid();
  while (*ticket != mine) {
  }
  *ticket = mine + 1;
}

// The first blocks wait for one another in a grid that is handed out in batches.
// RUN: %{each} --engines loops --kernel gather --grid 4000 --block 1024 --words 1 --model 4000
extern "C" __global__ void gather(unsigned *count) {
  if (threadIdx.x == 0) {
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < 8) {
    }
  }
}

// An address that seems to come from one allocation may lie in another.
// RUN: %{each} --kernel elsewhere --grid 4 --block 64 --words 256 --arg zeros:u32:1 --model i
extern "C" __global__ void elsewhere(unsigned *out, char *other) {
  const volatile long distance = reinterpret_cast<char *>(out) - other;
  reinterpret_cast<unsigned *>(other + distance)[in_grid()] = in_grid();
}

// One thread of a big launch fails, while the one before it never ends.
// DEFINE: %{fault} = %{each} --kernel fault --grid 40 --block 8,16 --shared 64 --words 5120 --arg
// RUN: %{fault} i32:0 --arg i64:20480 %{check} PAST
// PAST: block [39,0,0], thread [4,12,0], PTX line {{[0-9]+}}: 4-byte store at {{.*}}, at offset 20480 of a 20480-byte allocation
// RUN: %{fault} i32:0 --arg i64:-4 %{check} BEFORE
// BEFORE: at offset -4 of a 20480-byte allocation
// RUN: %{fault} i32:0 --arg i64:6 %{check} MISALIGNED
// MISALIGNED: thread [4,12,0], {{.*}}: misaligned 4-byte store
// RUN: %{fault} i32:1 --arg i64:64 %{check} SHARED
// SHARED: thread [4,12,0], {{.*}}: 4-byte atomic {{.*}} at offset 64 of 64 bytes of shared memory
// RUN: %{fault} i32:2 --arg i64:16 %{check} LOCAL
// LOCAL: thread [4,12,0], {{.*}}: 4-byte store {{.*}} at offset 16 of 16 bytes of local memory
// RUN: %{fault} i32:3 --arg i64:0 %{check} LOCAL-ATOMIC
// LOCAL-ATOMIC: thread [4,12,0], {{.*}}: 4-byte atomic {{.*}} of local memory
// RUN: %{fault} i32:4 --arg i64:0 %{check} CONSTANT
// CONSTANT: thread [4,12,0], {{.*}}: 4-byte store {{.*}} constant allocation
// RUN: %{fault} i32:5 --arg i64:0 %{check} TRAP
// TRAP: thread [4,12,0], {{.*}}: trap instruction
__constant__ unsigned fixed;
extern "C" __global__ void fault(unsigned *out, int kind, long offset) {
  const auto at = [&](void *base) {
    return reinterpret_cast<unsigned *>(static_cast<char *>(base) + offset);
  };
  const auto hidden = [](unsigned *pointer) {
    asm volatile("" : "+l"(pointer));
    return pointer;
  };
  unsigned own[4];
  __syncthreads();
  while (in_grid() == 5091) {
    asm volatile("");
  }
  if (in_grid() != 5092) {
    out[in_grid()] = 1;
  } else if (kind == 0) {
    *at(out) = 1;
  } else if (kind == 1) {
    atomicAdd(at(dynamic), 1);
  } else if (kind == 2) {
    *hidden(at(own)) = 1;
  } else if (kind == 3) {
    atomicAdd(hidden(own), 1);
  } else if (kind == 4) {
    *hidden(&fixed) = 1;
  } else {
    __builtin_trap();
  }
}

// By default, the device chooses the engine by the size of the launch and by what the kernel uses.
// DEFINE: %{traced} = env PTXRT_CPU_TRACE=1 %ptxrt run %t.ptx --arg zeros:u32:65536 --block 64
// RUN: %{traced} --kernel place --kernel named --grid 63 2>&1 %{check} SMALL
// SMALL: kernel 'place' runs on the quick engine
// SMALL: kernel 'named' runs on the quick engine
// RUN: %{traced} --kernel place --kernel named --kernel shuffle --grid 1024 2>&1 %{check} BIG
// BIG: kernel 'place' runs on the loops engine
// BIG: kernel 'named' runs on the optimized engine
// BIG: kernel 'shuffle' runs on the optimized engine
// RUN: %exits 2 env PTXRT_CPU_ENGINE=fast %{traced} --kernel place 2>&1 %{check} UNKNOWN
// UNKNOWN: PTXRT_CPU_ENGINE is 'fast', and must be quick, optimized or loops
extern "C" __global__ void named(unsigned *) {
  asm volatile("bar.sync 0;");
  asm volatile("bar.sync 1;");
}
extern "C" __global__ void shuffle(unsigned *out) { out[in_grid()] = __shfl_sync(~0U, 1U, 0); }

// After a small launch has taken long, the next one gets optimised code.
// RUN: %{traced} --kernel slow --kernel slow 2>&1 %{check} AGAIN
// AGAIN: kernel 'slow' runs on the quick engine
// AGAIN: kernel 'slow' runs on the loops engine
extern "C" __global__ void slow(unsigned *) {
  for (const long long start = clock64(); clock64() - start < 60'000'000;) {
  }
}
