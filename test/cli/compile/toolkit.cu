// With a toolkit, a kernel may use its headers and libdevice.
// REQUIRES: nvcc
// RUN: %run %s --block 64 --arg iota:i32:64 | FileCheck %s --match-full-lines
// RUN: %exits 2 %run %kernel 2>&1 | FileCheck %s --check-prefix WITHOUT
#include <cub/block/block_reduce.cuh>
#include <cub/util_device.cuh>

__global__ void sum(const int *values) {
  using reduction = cub::BlockReduce<int, 64>;
  __shared__ reduction::TempStorage storage;
  const int total = reduction(storage).Sum(values[threadIdx.x]);
  if (threadIdx.x == 0) {
    printf("%d %.4f\n", total, erff(static_cast<float>(values[1])));
  }
}
// CHECK: 2016 0.8427
// WITHOUT: 'cub/block/block_reduce.cuh' file not found
// WITHOUT: ptxrt: cannot compile {{.*}} (with ptxrt's prelude
