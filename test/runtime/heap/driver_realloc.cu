// On NVIDIA's heap, a realloc that grows reads only its own block. The small blocks lie behind a
// large one, so a copy of the new size would pass the end of the heap.
// RUN: %run %kernel{--runtime driver} --heap 16M --kernel grow | FileCheck %s --match-full-lines
// RUN: %run %kernel{--runtime driver -O0} --heap 16M --kernel grow | FileCheck %s --match-full-lines
// CHECK-COUNT-4: kept

__device__ void *volatile large;

PTXRT_KERNEL void grow() {
  for (int source = 0; source < 4; ++source) {
    large = malloc(12 << 20);
    void *block = source == 0   ? malloc(40)
                  : source == 1 ? calloc(10, 4)
                  : source == 2 ? aligned_alloc(256, 40)
                                : realloc(nullptr, 40);
    memset(block, 'a' + source, 40);
    free(large);
    auto *const grown = static_cast<char *>(realloc(block, 8 << 20));
    printf(grown[0] == 'a' + source && grown[39] == 'a' + source ? "kept\n" : "lost\n");
    free(grown);
  }
}

// The rounds pass the heap's size unless every block's entry in the table is freed with it.
// RUN: %run %kernel{--runtime driver} --heap 1M --kernel churn --block 64
PTXRT_KERNEL void churn() {
  for (unsigned round = 0; round < 300; ++round) {
    auto *words = static_cast<unsigned *>(malloc(4 + round % 7 * 16));
    assert(words != nullptr);
    *words = threadIdx.x;
    auto *const grown = static_cast<unsigned *>(realloc(words, 200));
    assert(grown != nullptr && *grown == threadIdx.x);
    free(grown);
  }
}

// RUN: %exits 1 %run %kernel{--runtime driver} --kernel unknown 2>&1 | grep 'realloc takes only a live block'
PTXRT_KERNEL void unknown() {
  large = malloc(64);
  large = realloc(static_cast<char *>(large) + 16, 128);
}
