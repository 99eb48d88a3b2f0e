// An ordinary CUDA program: ptxrt run examples/vector_add.cu
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    sum[i] = a[i] + b[i];
  }
  if (i == count - 1) {
    printf("device: block %u, thread %u adds %g and %g\n", blockIdx.x, threadIdx.x, a[i], b[i]);
  }
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorName(status));
    std::exit(3);
  }
}

static float *copy_to_device(const std::vector<float> &values) {
  float *copy = nullptr;
  check(cudaMalloc(&copy, values.size() * sizeof(float)));
  check(cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  return copy;
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 100000;
  if (count <= 0) {
    std::fprintf(stderr, "usage: %s [COUNT]\n", argv[0]);
    return 64;
  }
  std::vector<float> a(count);
  std::vector<float> b(count);
  std::vector<float> sum(count);
  for (int i = 0; i < count; ++i) {
    a[i] = static_cast<float>(i);
    b[i] = static_cast<float>(2 * i);
  }
  float *const device_a = copy_to_device(a);
  float *const device_b = copy_to_device(b);
  float *const device_sum = copy_to_device(sum);

  std::printf("host: adding %d numbers\n", count);
  add<<<(count + 255) / 256, 256>>>(device_a, device_b, device_sum, count);
  check(cudaGetLastError());
  check(cudaMemcpy(sum.data(), device_sum, count * sizeof(float), cudaMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    wrong += sum[i] != a[i] + b[i] ? 1 : 0;
  }
  std::printf("host: %d sums are wrong\n", wrong);
  for (float *const block : {device_a, device_b, device_sum}) {
    check(cudaFree(block));
  }
  return wrong == 0 ? 0 : 1;
}
