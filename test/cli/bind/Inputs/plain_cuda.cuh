// Kernels for nvcc and NVRTC that know nothing of ptxrt. They include no header, as NVRTC has none.

extern "C" __global__ void flood() {
  for (int number = 0; number < 4; ++number) {
    printf("%d %60d\n", blockIdx.x * blockDim.x + threadIdx.x, number);
  }
}

__device__ volatile int never;

extern "C" __global__ void hang() {
  printf("waiting\n");
  while (never == 0) {
  }
}

extern "C" __global__ void fail() {
  printf("before\n");
  assert(never != 0);
}

__device__ void *volatile kept;

/// Both blocks fit a heap of 1 MiB only if the first is freed.
extern "C" __global__ void allocate() {
  kept = __nv_aligned_device_malloc(600000, 8192);
  const bool is_aligned = kept != nullptr && reinterpret_cast<size_t>(kept) % 8192 == 0;
  static_cast<char *>(kept)[599999] = 1;
  free(kept);
  kept = malloc(600000);
  const bool is_reused = kept != nullptr;
  kept = malloc(600000);
  printf("aligned %d, reused %d, full %d\n", is_aligned, is_reused, kept == nullptr);
}
