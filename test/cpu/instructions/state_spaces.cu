// Each state space, by name and through a generic pointer, and the initialisers of variables.
// RUN: %every_build %s --block 4 --shared 16 --arg 'struct(i8:-5; f64:2.5; i16:7; i16:8; list:i32:60,61)' | FileCheck %s --match-full-lines
#include <stdio.h>

struct settings {
  signed char small;
  double real;
  short pair[2];
  int *buffer;
};

struct __attribute__((packed)) unaligned_link {
  char tag;
  int *target;
};

__device__ int in_global[4] = {10, 11};
__constant__ int in_constant[4] = {20, 21, 22, 23};
__device__ int *into_global = &in_global[1];
__device__ const int *into_constant = &in_constant[2];
__device__ unaligned_link packed_link = {'p', &in_global[1]};
__device__ const char *names[] = {"zero", "one"};
__device__ double reals[2][2] = {{0.5, -1e100}, {3}};
__device__ int4 quad = {1, 2, 3, 4};
__device__ long long zeroed;
extern __shared__ int in_dynamic[];

__device__ __attribute__((noinline)) int read(const int *generic) { return *generic; }

extern "C" __global__ void spaces(settings given) {
  __shared__ int in_shared[4];
  const int self = threadIdx.x;
  int in_local[4];
  for (int index = 0; index < 4; ++index) {
    in_local[(index + self) % 4] = 50 + index;
  }
  in_shared[self] = 30 + self;
  in_dynamic[self] = 40 + self;
  __syncthreads();
  if (self != 1) {
    return;
  }

  printf("%d %d %d %d %d %d\n", in_global[self], in_constant[self], in_shared[self + 1],
         in_dynamic[self + 1], in_local[self], given.buffer[self]);
  // CHECK:      11 21 32 42 50 61
  printf("%d %d %d %d %d %d\n", read(in_global + 3), read(in_constant + 3), read(in_shared + 3),
         read(in_dynamic + 3), read(in_local + 3), read(given.buffer));
  // CHECK-NEXT: 0 23 33 43 52 60
  printf("%d %g %d\n", given.small, given.real, given.pair[self]);
  // CHECK-NEXT: -5 2.5 8
  printf("%d %d %d %s\n", *into_global, *into_constant, *packed_link.target, names[self]);
  // CHECK-NEXT: 11 22 11 one
  const int4 copy = quad;
  printf("%g %g %d %lld\n", reals[0][self], reals[1][self], copy.x + copy.y * copy.z * copy.w,
         zeroed);
  // CHECK-NEXT: -1e+100 0 25 0
}
