#include <cassert>
#include <cstdio>
#include <cstdlib>

extern "C" __global__ void count(int lines) {
  for (int line = 0; line < lines; ++line) {
    printf("line %d\n", line);
  }
}

/// NVIDIA's heap has 8 MiB by default.
extern "C" __global__ void take(int mebibytes) {
  void *volatile block = malloc(static_cast<size_t>(mebibytes) << 20);
  printf("%d MiB: %s\n", mebibytes, block != nullptr ? "yes" : "no");
  free(block);
}

extern "C" __global__ void refuse(int thread) { assert(static_cast<int>(threadIdx.x) != thread); }

extern "C" __global__ void fault(int address) { *reinterpret_cast<volatile int *>(address) = 1; }

__device__ void *kept;
extern "C" __global__ void keep(int bytes) { kept = malloc(bytes); }
extern "C" __global__ void drop(int /*unused*/) { free(kept); }
