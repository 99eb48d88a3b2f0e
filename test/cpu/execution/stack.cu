// Recursion is bounded by the thread's stack, and not by the host's.
// RUN: %ptxrt compile %kernel --arch sm_90 -o %t.ptx
// RUN: %exits 1 %run %t.ptx --arg list:i32:1000 2>&1 | FileCheck %s --check-prefix OVERFLOW
// RUN: %exits 1 %run %t.ptx --arg list:i32:-1 --stack 128K 2>&1 | FileCheck %s --check-prefix OVERFLOW
// RUN: %run %t.ptx --arg list:i32:1000 --stack 128K --dump 0 | FileCheck %s --match-full-lines
// OVERFLOW: nested calls need more than {{.*}} --stack
// CHECK: 500500
__device__ __attribute__((noinline)) int sum_to(int n) {
  const volatile int kept = n;
  if (n == 0) {
    return 0;
  }
  const int below = sum_to(n - 1);
  return below + kept;
}

extern "C" __global__ void recurse(int *n) { *n = sum_to(*n); }
