// In a whole program, a module's constructors run when it is first used, even by a copy, and its
// destructors when the program exits. Its main stays on the host.
// RUN: %run --no-toolkit %s 2>&1 | FileCheck %s --match-full-lines
// CHECK:      host
// CHECK-NEXT: constructor
// CHECK-NEXT: read 7
// CHECK-NEXT: kernel 8
// CHECK-NEXT: destructor 8
// CHECK-NOT:  {{.}}
#include <cstdio>
#include <cuda_runtime.h>

__device__ int value;

__device__ void constructor() {
  printf("constructor\n");
  value += 7;
}
__device__ void destructor() { printf("destructor %d\n", value); }

// CUDA C++ has no constructors, so these stand for what LLVM leaves of another language's.
// NOLINTBEGIN(bugprone-reserved-identifier)
__device__ void (*__init_array_object_constructor_0_65535)() = constructor;
__device__ void (*__fini_array_object_destructor_0_65535)() = destructor;
// NOLINTEND(bugprone-reserved-identifier)

__global__ void kernel() { printf("kernel %d\n", ++value); }

int main() {
  std::puts("host");
  int copy = 0;
  cudaMemcpyFromSymbol(&copy, value, sizeof copy);
  std::printf("read %d\n", copy);
  kernel<<<1, 1>>>();
}
