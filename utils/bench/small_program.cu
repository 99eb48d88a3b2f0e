// What a small program does: it allocates, copies, launches a kernel that prints, and checks.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void square(int *numbers) {
  numbers[threadIdx.x] *= numbers[threadIdx.x];
  if (threadIdx.x == 0) {
    printf("squared\n");
  }
}

int main() {
  int numbers[] = {1, 2, 3, 4};
  int *on_device = nullptr;
  cudaMalloc(&on_device, sizeof numbers);
  cudaMemcpy(on_device, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  square<<<1, 4>>>(on_device);
  cudaMemcpy(numbers, on_device, sizeof numbers, cudaMemcpyDeviceToHost);
  return cudaFree(on_device) == cudaSuccess && numbers[3] == 16 ? 0 : 1;
}
