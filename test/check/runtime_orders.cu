// The memory orders of the heap alone keep it free of races: these kernels have no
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
