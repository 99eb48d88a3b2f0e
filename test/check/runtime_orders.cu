// The memory orders of the ring and the heap alone keep them free of races: these kernels have no
// fence of their own. utils/weaken_orders.py shows that this test fails if any order is weakened.
// RUN: %build
// The option --check would add a quarantine, whose own atomics could hide a missing order.
// DEFINE: %{check} = env PTXRT_CPU_CHECK=1 %run %t.ptx

// Blocks change hands as freed slots, in slabs that are retired and opened again, and as runs.
// RUN: for seed in 1 2 3; do %{check} --seed $seed --kernel reuse --grid 6 --block 40 --heap 1M || exit; done
extern "C" __global__ void reuse() {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned round = 0; round < 12; ++round) {
    const unsigned sizes[] = {256, 512, 1024, thread % 8 == 0 ? 5000U : 2048U};
    const unsigned size = sizes[(round + blockIdx.x) % 4];
    auto *block = static_cast<unsigned *>(malloc(size));
    for (unsigned word = 0; block != nullptr && word < size / 4; word += 64) {
      block[word] = thread;
      asm volatile("" ::: "memory");
    }
    free(block);
  }
}

// In a full heap, a lane's malloc finds the slot that it has just freed.
// RUN: %{check} --seed 1 --kernel trade --block 32 --heap 1M
extern "C" __global__ void trade() {
  void *mine = malloc(64);
  __syncthreads();
  for (size_t size = 1 << 19; size >= 64 && threadIdx.x == 0;) {
    size /= malloc(size) == nullptr ? 2 : 1;
  }
  __syncthreads();
  for (int round = 0; round < 20; ++round) {
    __syncwarp();
    free(mine);
    mine = malloc(64);
    assert(mine != nullptr);
  }
}

// Twelve laps of the ring. The host sees a payload only once a fence has sent it.
// RUN: for seed in 1 2; do %{check} --seed $seed --kernel laps --grid 8 --block 64 --buffer 64K > %t && \
// RUN:   %expect-lines by-first-word %t \
// RUN:   "(f'{t} {n} ' + 'x' * 120 for t, n in product(range(512), range(12)))" || exit; done
extern "C" __global__ void laps() {
  char filler[121] = {};
  __builtin_memset(filler, 'x', 120);
  for (int round = 0; round < 12; ++round) {
    printf("%u %d %s\n", blockIdx.x * blockDim.x + threadIdx.x, round, filler);
  }
}

// No lane returns from printf before its record is whole.
// RUN: for seed in 1 2 3; do %exits 1 %run %t.ptx --seed $seed --kernel last_words --block 32 > %t && \
// RUN:   grep -qx 'lane 31' %t || exit; done
extern "C" __global__ void last_words() {
  printf("lane %u\n", threadIdx.x);
  if (threadIdx.x == 31) {
    asm volatile("trap;");
  }
}
