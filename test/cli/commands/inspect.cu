// `ptxrt inspect` lists the kernels, their parameters and the variables of a module.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
// RUN: %ptxrt inspect %s --no-toolkit | FileCheck %s --check-prefixes CHECK,SOURCE
// RUN: %ptxrt inspect %t.ptx | FileCheck %s --check-prefixes CHECK,PTX
// CHECK: PTX {{[0-9]\.[0-9]}} for sm_75
struct pair {
  double first, second;
};

extern "C" __global__ void quiet(char /*a*/, float /*b*/, const int *c, pair /*d*/) {
  static_cast<void>(c);
}
// CHECK-NEXT: kernel quiet
// CHECK-NEXT:   symbol: quiet
// PTX-NEXT:     parameters: u8, f32, pointer, 16 bytes
// SOURCE-NEXT:  parameters: i8, f32, pointer to i32, struct(f64; f64)
// SOURCE-NEXT:    0: char
// SOURCE-NEXT:    1: float
// SOURCE-NEXT:    2: const int *c
// SOURCE-NEXT:    3: pair, 16 bytes
// SOURCE-NEXT:       double first at 0
// SOURCE-NEXT:       double second at 8
// CHECK-NEXT:   runtime: none
// CHECK-NEXT:   registers:

__device__ void *block;
__constant__ float weights[4];
__global__ void busy() {
  block = malloc(8);
  assert(block != nullptr);
  printf("done\n");
}
// CHECK-NEXT: kernel busy()
// CHECK-NEXT:   symbol: _Z4busyv
// CHECK-NEXT:   parameters: none
// CHECK-NEXT:   runtime: printf ring, assert, heap
// CHECK-NEXT:   registers:
// PTX-NEXT:    variable block: u64
// PTX-NEXT:    constant weights: 16 bytes
// SOURCE-NEXT: variable block: pointer
// SOURCE-NEXT: constant weights: f32[4]
// CHECK-EMPTY:

// RUN: %ptxrt inspect %s --no-toolkit --runtime driver --arch sm_90 | FileCheck %s --check-prefix DRIVER
// DRIVER: for sm_90
// DRIVER: runtime: NVIDIA's printf, NVIDIA's assert, NVIDIA's heap

// RUN: env CUDA_HOME=%t.none PATH= %ptxrt inspect %t.ptx | grep 'registers: *unknown without'
