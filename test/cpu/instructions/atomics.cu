// Every atomic, from 256 threads, in global memory and in shared.
// RUN: %every_build %s --kernel update --kernel show --grid 4 --block 64 | FileCheck %s --match-full-lines
#include <stdio.h>

template <class T> struct cells {
  T sum, least, most;
};

struct totals {
  cells<int> i32 = {0, 0, -1000};
  cells<unsigned> u32 = {0, ~0U, 0};
  cells<unsigned long long> u64 = {0, ~0ULL, 0};
  long long least_i64 = 0;
  unsigned all = ~0U, any = 0, parity = 0, up = 0, down = 0, swapped = 0, last = 0, taken = 0;
  int owed = 0;
  float f32 = 0;
  double f64 = 0;
};

__device__ totals of_grid;
__device__ totals of_first_block;

template <class T> __device__ void update(cells<T> &to, T value) {
  atomicAdd(&to.sum, value);
  atomicMin(&to.least, value);
  atomicMax(&to.most, value);
}

__device__ void update(totals &to, int n) {
  update(to.i32, n - 10);
  update(to.u32, (n + 1U) << 23);
  update(to.u64, (n + 1ULL) << 32);
  atomicMin(&to.least_i64, -(static_cast<long long>(n) << 32));
  atomicAnd(&to.all, ~(1U << n % 8));
  atomicOr(&to.any, 1U << n % 8);
  atomicXor(&to.parity, n + 1U);
  atomicInc(&to.up, 9);
  atomicDec(&to.down, 9);
  atomicSub(&to.owed, 2);
  atomicAdd(&to.taken, atomicExch(&to.last, n + 1U));
  for (unsigned seen = 0, old = 0; (old = atomicCAS(&to.swapped, seen, seen + 3)) != seen;) {
    seen = old;
  }
  atomicAdd(&to.f32, 0.5F);
  atomicAdd(&to.f64, 0.25);
}

extern "C" __global__ void update() {
  __shared__ double bytes[sizeof(totals) / sizeof(double)];
  auto &of_block = *reinterpret_cast<totals *>(bytes);
  if (threadIdx.x == 0) {
    of_block = totals();
  }
  __syncthreads();
  update(of_grid, blockIdx.x * blockDim.x + threadIdx.x);
  update(of_block, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    of_first_block = of_block;
  }
}

__device__ void print(const totals &of) {
  printf("%d %d %d, %x %x %x, %llx %llx %llx, %lld\n", of.i32.sum, of.i32.least, of.i32.most,
         of.u32.sum, of.u32.least, of.u32.most, of.u64.sum, of.u64.least, of.u64.most,
         of.least_i64 >> 32);
  printf("%x %x %u, %u %u, %d %u %u, %g %g\n", of.all, of.any, of.parity, of.up, of.down, of.owed,
         of.taken + of.last, of.swapped, of.f32, of.f64);
}

extern "C" __global__ void show() {
  if (threadIdx.x == 0 && blockIdx.x == 0) {
    print(of_grid);
    // CHECK:      30080 -10 245, 40000000 800000 80000000, 808000000000 100000000 10000000000, -255
    // CHECK-NEXT: ffffff00 ff 256, 6 4, -512 32896 768, 128 64
    print(of_first_block);
    // CHECK-NEXT: 1376 -10 53, 10000000 800000 20000000, 82000000000 100000000 4000000000, -63
    // CHECK-NEXT: ffffff00 ff 64, 4 6, -128 2080 192, 32 16
  }
}
