// A program's own function wins over the prelude's of the same name, however it is declared, and
// leaves the library's other functions as they are.
// RUN: %run %kernel --kernel own_names 2>&1 | FileCheck %s --match-full-lines \
// RUN:   --implicit-check-not warning
#define M_PI 3
#define INFINITY 1e30F

__device__ float sinf(float) { return 1; }
static __device__ float cosf(float) { return 2; }
extern "C" __device__ double exp(double) { return 3; }
__host__ __device__ inline float tanh(float) { return 4; }
constexpr float logf(float) { return 5; }
template <class T> __device__ T erf(T) { return 6; }
template <class T> __device__ T ldexp(T, int) { return 7; }
__device__ int pow(int, int) { return 8; }
__device__ const char *log(long) { return "nine"; }
__device__ bool isnan(float) { return true; }
static __device__ float __powf(float, float) { return 10; }
namespace {
__device__ float hypotf(float, float) { return 11; }
} // namespace
namespace mine {
__device__ double atan(double) { return 12; }
} // namespace mine
using namespace mine;
__global__ void cbrt(float *) {}

PTXRT_KERNEL void own_names() {
  const float remainder = threadIdx.x + 0.5F;
  const float x = remainder;
  printf("%g %g %g %g %g %g %g %d %s %d %g %g %g\n", sinf(x), cosf(x), exp(double(x)), tanh(x),
         logf(x), erf(x), ldexp(x, 1), pow(2U, 2), log(1), isnan(x), __powf(x, x), hypotf(x, x),
         atan(double(x)));
  // CHECK: 1 2 3 4 5 6 7 8 nine 1 10 11 12
  printf("%.4f %.4f %d\n", sin(x), tgamma(double(x)), M_PI);
  // CHECK: 0.4794 1.7725 3
}
