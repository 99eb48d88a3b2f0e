// What the runtime costs in registers: ptxrt inspect utils/bench/registers.cu --arch sm_90

PTXRT_KERNEL void prints(int value) { printf("%d\n", value); }

PTXRT_KERNEL void allocates(void **blocks, size_t size) { blocks[threadIdx.x] = malloc(size); }

PTXRT_KERNEL void frees(void **blocks) { free(blocks[threadIdx.x]); }

PTXRT_KERNEL void does_all(size_t size) {
  void *block = malloc(size);
  printf("%p\n", block);
  free(block);
}

// With one size for all, ptxas keeps some values once for the warp. Here it cannot.
PTXRT_KERNEL void diverges(const size_t *sizes) {
  if (const size_t size = sizes[threadIdx.x]; size != 0) {
    void *block = malloc(size);
    printf("%p\n", block);
    free(block);
  }
}
