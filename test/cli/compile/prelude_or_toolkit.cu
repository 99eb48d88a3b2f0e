// Ordinary CUDA gives C++'s results with the prelude and with the toolkit's headers.
// RUN: %run %s --no-toolkit --arg f32:-2.5 --arg i64:-5000000000 --arg i32:9 | FileCheck %s --match-full-lines
// RUN: %run %s --arg f32:-2.5 --arg i64:-5000000000 --arg i32:9 | FileCheck %s --match-full-lines
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <cuda.h>

static_assert(CUDART_VERSION >= 9000 && CUDA_VERSION == CUDART_VERSION);

__managed__ int managed = 7;

__host__ __device__ int smaller(int a, short b) { return min(a, b); }

__global__ void ordinary(float x, long long big, int nine) {
  printf("%g %g %lld %lld %g\n", abs(x), abs(x * 1.0), abs(big), std::abs(big), std::abs(x));
  // CHECK: 2.5 2.5 5000000000 5000000000 2.5
  printf("%g %g %g %g %g\n", fmax(x, 0.0), sqrt(nine), std::sqrt(nine), floor(nine),
         std::fmin(nine, 2.5));
  // CHECK-NEXT: 0 3 3 9 2.5
  printf("%d %d %d %d %g %g\n", __float2int_rn(x), __float2int_rz(x), __float2int_rd(x),
         __float2int_ru(x), __fdividef(x, 2), __saturatef(-x));
  // CHECK-NEXT: -2 -2 -3 -2 -1.25 1
  auto *zero = static_cast<int *>(std::calloc(1, sizeof(int)));
  printf("%d %d %ld\n", *zero, managed, clock() + 0L);
  // CHECK-NEXT: 0 7 {{-?[0-9]+}}
  assert(*zero == 0);
  std::free(zero);
  printf("%d %g %d\n", min(nine, 4), max(x, 0.5), smaller(nine, 12));
  // CHECK-NEXT: 4 0.5 9
}

long on_the_host(long count) {
  using namespace std;
  return min(count, 1024) + max(count, 1L) + ::max(1, 2) + smaller(1, 2);
}
