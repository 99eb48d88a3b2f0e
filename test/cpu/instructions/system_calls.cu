// NVIDIA's four system calls, as nvcc's PTX makes them: vprintf, malloc, free and __assertfail.
// REQUIRES: nvcc
// RUN: %nvcc -ptx -arch=sm_75 %s -o %t.ptx
// DEFINE: %{run} = %run %t.ptx --runtime driver
#include <assert.h>
#include <stdio.h>

// RUN: %{run} --kernel print | FileCheck %s --match-full-lines
// CHECK:      no arguments
// CHECK-NEXT: -1 c 1.50 str 123456789012 100%
// CHECK-NEXT: 5 arguments
extern "C" __global__ void print() {
  printf("no arguments\n");
  printf("%d arguments\n",
         printf("%d %c %.2f %.3s %lld 100%%\n", -1, 'c', 1.5F, "string", 123456789012LL));
}

// Freed blocks join up again, and the heap has an end.
// RUN: %{run} --kernel churn --kernel exhaust --block 64 --heap 1M | FileCheck %s --check-prefix HEAP
// HEAP: 768K: yes, as much again: no
extern "C" __global__ void churn() {
  const size_t size = 1 + threadIdx.x * 100;
  auto *block = static_cast<volatile unsigned char *>(malloc(size));
  assert(block != nullptr && reinterpret_cast<size_t>(block) % 16 == 0);
  block[0] = threadIdx.x;
  block[size - 1] = threadIdx.x;
  __syncthreads();
  assert(block[0] == threadIdx.x && block[size - 1] == threadIdx.x);
  free(const_cast<unsigned char *>(block));
  free(nullptr);
}
__device__ void *volatile kept;
extern "C" __global__ void exhaust() {
  if (threadIdx.x == 0) {
    kept = malloc(768 << 10);
    const char *first = kept != nullptr ? "yes" : "no";
    kept = malloc(768 << 10);
    printf("768K: %s, as much again: %s\n", first, kept != nullptr ? "yes" : "no");
  }
}

// RUN: %exits 1 %{run} --kernel free_twice 2>&1 | FileCheck %s --check-prefix TWICE
// TWICE: free of {{.*}}, which is not a live block
extern "C" __global__ void free_twice() {
  kept = malloc(8);
  free(kept);
  free(kept);
}

// RUN: %exits 1 %{run} --kernel bad_string --arg list:u8:65,66 2>&1 | FileCheck %s --check-prefix STRING
// STRING: 1-byte load at {{.*}}, at offset 2 of a 2-byte allocation
extern "C" __global__ void bad_string(const char *unterminated) { printf("%s\n", unterminated); }

// RUN: %exits 1 %{run} --kernel fail --block 4 2>&1 | FileCheck %s --check-prefix ASSERT
// ASSERT: system_calls.cu:[[@LINE+1]]: void fail(): block: [0,0,0], thread: [3,0,0] Assertion `threadIdx.x < 3` failed.
extern "C" __global__ void fail() { assert(threadIdx.x < 3); }
