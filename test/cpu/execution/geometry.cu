// Every thread of a three-dimensional launch runs once, and its lane follows from its index.
// RUN: %run %kernel --grid 2,3,4 --block 5,3,7 --arg zeros:i32:2520 --dump 0 | uniq -c | FileCheck %s --match-full-lines
// CHECK: 2520 1
// CHECK-EMPTY:
extern "C" __global__ void visit(int *visits) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  assert(__nvvm_read_ptx_sreg_laneid() == thread % 32);
  assert(__nvvm_read_ptx_sreg_lanemask_lt() == (1U << thread % 32) - 1);
  atomicAdd(&visits[block * blockDim.x * blockDim.y * blockDim.z + thread], 1);
}
