// The filter splits warps. A silenced call reads no string, and returns what it would have.
// DEFINE: %{some} = --kernel some --grid 3,2,2 --block 8,3,2 --only-block 1-2,1 --only-thread '2-4,*,1'
// DEFINE: %{check} = %expect-lines unordered %t "(f'{bx} 1 {bz}, {x} {y} 1 heard' \
// DEFINE:   for bx, bz, x, y in product((1, 2), (0, 1), (2, 3, 4), (0, 1, 2)))"
// RUN: %run %kernel %{some} > %t && %{check}

// It is the same in PTX that is bound at load, and with <ptxrt/cuda.hpp> under nvcc.
// RUN: %ptxrt compile %kernel{--runtime driver} -o %t.ptx
// RUN: %run %t.ptx %{some} > %t && %{check}
// RUN: %if nvcc && cpu-device %{ %nvcc -std=c++20 -arch=sm_80 -ptx -I "$(%ptxrt config --include-dir)" \
// RUN:   -include ptxrt/cuda.hpp %s -o %t.nvcc.ptx && not grep '\.extern .*vprintf' %t.nvcc.ptx && \
// RUN:   %run %t.nvcc.ptx %{some} > %t && %{check} %}
#include <cassert>
#include <cstdio>

extern "C" __global__ void some() {
  const bool passes =
      blockIdx.x >= 1 && blockIdx.y == 1 && threadIdx.x - 2 <= 2 && threadIdx.z == 1;
  const char *text = passes ? "heard" : reinterpret_cast<const char *>(8);
  const int count = printf("%u %u %u, %u %u %u %*s\n", blockIdx.x, blockIdx.y, blockIdx.z,
                           threadIdx.x, threadIdx.y, threadIdx.z, 1, text);
  assert(count == 8);
}

// Silenced calls never touch the ring: the counts are those of the one warp that prints.
// RUN: %if cpu-device %{ %run %t.ptx --kernel all --grid 8 --block 32 --only-block 5 --stats 2>&1 \
// RUN:   > /dev/null | FileCheck %s --check-prefix STATS %}
// STATS: global atomics 1 0.12 a warp
// STATS: strong global loads 1 0.12 a warp
// STATS: fences 1 0.12 a warp
extern "C" __global__ void all() { printf("%u\n", threadIdx.x); }

// An assert always gets through.
// RUN: %exits 1 %run %t.ptx --kernel fail --block 4 --only-thread 0 2>&1 | FileCheck %s --implicit-check-not silenced
// CHECK: thread: [3,0,0] Assertion `threadIdx.x != 3` failed.
extern "C" __global__ void fail() {
  if (threadIdx.x != 0) {
    printf("silenced\n");
  }
  assert(threadIdx.x != 3);
}
