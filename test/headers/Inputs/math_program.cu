// One function of maths, for both the host and the device.
#include <cmath>

__host__ __device__ void show(const char *side, float x) {
  printf("%s %.4f %.4f %d %g\n", side, sinf(x) + std::exp(x) + pow(x, 2), erf(x) + cos(M_PI / 3),
         min(2, 3), max(x, 2.5));
}

__global__ void kernel(float x) { show("device", x); }

int main() {
  kernel<<<1, 1>>>(0.5F);
  cudaDeviceSynchronize();
  show("host", 0.5F);
}
