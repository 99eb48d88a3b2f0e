// The checked heap under --check: its headers, red zones, poison and quarantine cause no report.
// RUN: %build

// Many times the heap's size passes through the quarantine, which never makes malloc fail and is
// not counted as live. Blocks are freed by other threads, which learn of them with no fence.
// RUN: %clean churn --grid 2 --block 40 --heap 1M --heap-check
// RUN: %run %t.ptx --kernel churn --grid 2 --block 40 --heap 1M --heap-check --heap-stats 2>&1 \
// RUN:   | FileCheck %s --check-prefix churn
__device__ unsigned long long passed;
__device__ unsigned finished;
extern "C" __global__ void churn() {
  for (unsigned round = 0; round < 6; ++round) {
    const unsigned size = (threadIdx.x + round) % 5 == 0 ? 9001 : 1 + threadIdx.x * 3;
    auto *block = static_cast<char *>(calloc(size, 1));
    block[0] = 7;
    auto *grown = static_cast<char *>(realloc(block, size + 1));
    assert(grown[0] == 7 && (size == 1 || grown[size - 1] == 0));
    free(grown);
    const auto aligned = reinterpret_cast<unsigned long long>(aligned_alloc(32 << round, 1));
    assert(aligned != 0 && aligned % (32 << round) == 0);
    free(reinterpret_cast<void *>(atomicExch(&passed, aligned)));
  }
  __threadfence();
  if (atomicAdd(&finished, 1) == gridDim.x * blockDim.x - 1) {
    __threadfence();
    free(reinterpret_cast<void *>(atomicExch(&passed, 0)));
  }
}
// churn: ptxrt: heap: 0 bytes live, {{.*}} 0 failed request(s)

// Neither poison nor an old header makes a new block count as initialised.
// RUN: %finds reads_fresh --heap 1M --heap-check --arg zeros:i32:1
extern "C" __global__ void reads_fresh(int *out) {
  void *volatile first = malloc(600'000);
  free(first);
  *out = *static_cast<volatile int *>(malloc(600'000));
}
// reads_fresh: a value that nothing wrote

// With no room to move it, a block shrinks where it is. That is no failed request.
// RUN: %clean shrunk --heap 1M --heap-check --arg u32:698999
// RUN: %finds shrunk --heap 1M --arg u32:699000
// RUN: %exits 1 %run %t.ptx --kernel shrunk --heap 1M --heap-check --arg u32:699000 2>&1 | grep 699000-byte
extern "C" __global__ void shrunk(unsigned at) {
  auto *block = static_cast<char *>(realloc(malloc(700'000), 699'000));
  *static_cast<volatile char *>(block + at) = 1;
  free(block);
}
// shrunk: at offset 699000 of a 699000-byte heap block
