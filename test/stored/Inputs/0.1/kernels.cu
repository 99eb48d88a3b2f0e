// kernels.ptx and kernels.bc are this file as release 0.1 built it, and must never be built again:
//
//   ptxrt compile kernels.cu --no-toolkit -o kernels.ptx
//   ptxrt compile kernels.cu --no-toolkit --emit-llvm -o kernels.bc

__device__ int *rows[64];

extern "C" __global__ void fill(int /*limit*/) {
  const int length = 1 + threadIdx.x * threadIdx.x * 8;
  int *row = static_cast<int *>(calloc(length, sizeof(int)));
  row[0] = threadIdx.x;
  rows[threadIdx.x] = static_cast<int *>(realloc(row, 3 * length * sizeof(int)));
}

extern "C" __global__ void show(int limit) {
  const int value = *rows[threadIdx.x];
  printf("%2d %-4s|%*.2f %llx %ls\n", value, value % 2 == 0 ? "even" : "odd", 6, value / 4.0,
         1ULL << value, L"wide");
  free(rows[threadIdx.x]);
  assert(value < limit);
}
