// A failed assert prints the same line as NVIDIA's runtime, after the thread's earlier output.
// SEEDS: 1 --check, 2, 3
// RUN: %exits 1 %run %kernel --kernel one --grid 2,3 --block 8,4,2 --arg i32:5 2>&1 | FileCheck %s --check-prefixes ONE,OURS
// RUN: %exits 1 %run %kernel{-O0} --kernel one --grid 2,3 --block 8,4,2 --arg i32:5 2>&1 | FileCheck %s --check-prefixes ONE,OURS
// RUN: %exits 1 %run %kernel{--runtime driver} --kernel one --grid 2,3 --block 8,4,2 --arg i32:5 2>&1 | FileCheck %s --check-prefix ONE
PTXRT_KERNEL void one(int n) {
  if (blockIdx.x == 1 && blockIdx.y == 2 && threadIdx.y == 3 && threadIdx.z == 1) {
    const int i = threadIdx.x == 6 ? n : 0;
    if (i != 0) {
      printf("about to fail\n");
    }
    // OURS: about to fail
    // ONE: assert.cu:[[@LINE+1]]: void one(int): block: [1,2,0], thread: [6,3,1] Assertion `i % 100 < n` failed.
    assert(i % 100 < n);
    // ONE: ptxrt: kernel 'one' failed an assert
  }
}

// The line arrives even through a full ring, with a reader that is slow to start.
// RUN: %exits 1 %run %kernel --kernel after_flood --buffer 64K --block 32 2>&1 | (sleep 1; tail -n 3) | FileCheck %s --check-prefix FULL
PTXRT_KERNEL void after_flood() {
  for (int line = 0; line < 1000; ++line) {
    printf("filler line %d\n", line);
  }
  __syncthreads();
  assert(threadIdx.x != 3);
  // FULL:      filler line 999
  // FULL-NEXT: thread: [3,0,0] Assertion `threadIdx.x != 3` failed.
}

// Sixteen are shown, and the rest that arrived are counted.
// RUN: %exits 1 %run %kernel --kernel all --block 32 2>&1 | FileCheck %s --check-prefix MANY
PTXRT_KERNEL void all() { ptxrt_assert_fail("x", "f.cu", 9, nullptr); }
// MANY-COUNT-16: f.cu:9: (null): block: [0,0,0], thread: [{{[0-9]+}},0,0] Assertion `x` failed.
// MANY-NEXT:     ptxrt: 16 more failed assert(s) not shown
// MANY-NEXT:     ptxrt: kernel 'all' failed an assert at f.cu:9
