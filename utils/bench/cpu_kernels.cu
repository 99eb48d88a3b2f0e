// Four ordinary kernels. cpu_kernels.cl has the same in OpenCL C, line for line.
constexpr int tile = 16;
constexpr int threads = 256;
constexpr int bins = 256;

extern "C" __global__ void saxpy(int n, const float *x, float *y) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) {
    y[i] = 2 * x[i] + y[i];
  }
}

extern "C" __global__ void matmul(int n, const float *a, const float *b, float *c) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int column = static_cast<int>(blockIdx.x) * tile + x;
  const int row = static_cast<int>(blockIdx.y) * tile + y;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) {
      sum += a_tile[y][k] * b_tile[k][x];
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

extern "C" __global__ void reduce(int n, const float *values, float *sums) {
  __shared__ float partial[threads];
  const unsigned self = threadIdx.x;
  const int i = static_cast<int>(blockIdx.x * blockDim.x + self);
  partial[self] = i < n ? values[i] : 0;
  __syncthreads();
  for (unsigned width = blockDim.x / 2; width > 0; width /= 2) {
    if (self < width) {
      partial[self] += partial[self + width];
    }
    __syncthreads();
  }
  if (self == 0) {
    sums[blockIdx.x] = partial[0];
  }
}

extern "C" __global__ void histogram(int n, const unsigned char *bytes, unsigned *counts) {
  __shared__ unsigned own[bins];
  const unsigned self = threadIdx.x;
  own[self] = 0;
  __syncthreads();
  const int stride = static_cast<int>(gridDim.x * blockDim.x);
  for (int i = static_cast<int>(blockIdx.x * blockDim.x + self); i < n; i += stride) {
    atomicAdd(&own[bytes[i]], 1U);
  }
  __syncthreads();
  atomicAdd(&counts[self], own[self]);
}
