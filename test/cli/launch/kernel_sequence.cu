// Repeated kernels run in order, with one shape, one set of arguments and one heap.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
// RUN: %run %t.ptx --kernel make --kernel twice --kernel twice --kernel take --block 3 \
// RUN:   --arg iota:i32:3 --dump 0 | xargs | grep -x '0 4 8'
__device__ int *blocks[3];

__global__ void make(int *values) {
  blocks[threadIdx.x] = new int(values[threadIdx.x]);
  values[threadIdx.x] = -1;
}
__global__ void twice(int * /*values*/) { *blocks[threadIdx.x] *= 2; }
__global__ void take(int *values) {
  values[threadIdx.x] = *blocks[threadIdx.x];
  delete blocks[threadIdx.x];
}
__global__ void speak(int * /*values*/) { printf("spoke\n"); }
__global__ void fail(int * /*values*/) { ptxrt_trap(); }
__global__ void other(float /*value*/) {}

// A failure ends the sequence.
// RUN: %exits 1 %run %t.ptx --kernel speak --kernel fail --kernel speak --arg null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not spoke
// CHECK:      spoke
// CHECK-NEXT: ptxrt: kernel 'fail' trapped

// Every kernel is checked before the first one starts.
// RUN: %exits 2 %run %t.ptx --kernel speak --kernel other --arg null 2>&1 \
// RUN:   | FileCheck %s --check-prefix MISMATCH --implicit-check-not spoke
// MISMATCH: ptxrt: parameter 0 of kernel 'other' cannot be 'null'

// RUN: %run %t.ptx --kernel make --kernel take --arg iota:i32:1 --time 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix TIME --match-full-lines
// TIME:      ptxrt: kernel 'make' took {{[0-9.]+}} ms on the device, and {{[0-9.]+}} ms with its output
// TIME-NEXT: ptxrt: kernel 'take' took {{.*}}
