// cpu_kernels.cu in OpenCL C.
#define TILE 16
#define THREADS 256
#define BINS 256

kernel void saxpy(int n, global const float *x, global float *y) {
  const int i = get_global_id(0);
  if (i < n) {
    y[i] = 2 * x[i] + y[i];
  }
}

kernel void matmul(int n, global const float *a, global const float *b, global float *c) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) {
      sum += a_tile[y][k] * b_tile[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void reduce(int n, global const float *values, global float *sums) {
  local float partial[THREADS];
  const unsigned self = get_local_id(0);
  const int i = get_global_id(0);
  partial[self] = i < n ? values[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned width = get_local_size(0) / 2; width > 0; width /= 2) {
    if (self < width) {
      partial[self] += partial[self + width];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (self == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}

kernel void histogram(int n, global const uchar *bytes, global unsigned *counts) {
  local unsigned own[BINS];
  const unsigned self = get_local_id(0);
  own[self] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int stride = get_global_size(0);
  for (int i = get_global_id(0); i < n; i += stride) {
    atomic_add(&own[bytes[i]], 1U);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[self], own[self]);
}
