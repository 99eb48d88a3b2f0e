// Modest recursion needs no option, though it needs more than a driver's default stack of 1 KiB.
// RUN: %run %kernel --arg i32:30 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --arg i32:30 | FileCheck %s --match-full-lines
// CHECK: bottom
// CHECK-NEXT: 465
__device__ int down(int n);

__device__ __noinline__ int up(int n) {
  volatile int frame[12];
  frame[n % 12] = n;
  return down(n - 1) + frame[n % 12];
}

__device__ __noinline__ int down(int n) { return n == 0 ? printf("bottom\n") : up(n); }

PTXRT_KERNEL void triangle(int n) { printf("%d\n", up(n)); }
