// More blocks than an ordinary launch keeps resident pass values around a ring.
// REQUIRES: nvcc
// RUN: %ptxrt compile %s --compiler nvcc -o %t.ptx
// DEFINE: %{launch} = %run %t.ptx --block 2 --arg zeros:u32:4224

// RUN: %{launch} --cooperative --grid 4224 | FileCheck %s --match-full-lines
// CHECK: block 0 got 4221

// RUN: %exits 2 %{launch} --cooperative --grid 4225 2>&1 | FileCheck %s --check-prefix LARGE
// LARGE: needs all 4225 blocks resident at once, and the device holds 4224 of this size

// RUN: %exits 1 %{launch} --grid 2 2>&1 | FileCheck %s --check-prefix PLAIN
// PLAIN: trapped: {{.*}}; if it calls grid.sync(), that needs --cooperative

// RUN: %{launch} --cooperative --grid 5 --check | FileCheck %s --check-prefix CHECKED
// CHECKED: block 0 got 2
#include <cooperative_groups.h>
#include <cstdio>

extern "C" __global__ void pass(unsigned *cells) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned held = blockIdx.x;
  for (int step = 0; step < 3; ++step) {
    if (threadIdx.x == 1) {
      cells[(blockIdx.x + 1) % gridDim.x] = held;
    }
    grid.sync();
    held = cells[blockIdx.x];
    grid.sync();
  }
  if (grid.thread_rank() == 0) {
    printf("block 0 got %u\n", held);
  }
}
