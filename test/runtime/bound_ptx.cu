// PTX that makes NVIDIA's system calls gets our runtime when it is loaded.
// RUN: %ptxrt compile %kernel{--runtime driver} -o %t.ptx
// RUN: grep '\.extern .*vprintf' %t.ptx

// 2 MiB of text passes through a buffer of 64 KiB.
// RUN: %run %t.ptx --kernel flood --grid 64 --block 128 --buffer 64K > %t
// RUN: %expect-lines by-first-word %t \
// RUN:   "(f'{t} {n:60}' for t, n in product(range(8192), range(4)))"

// What was printed survives a hang and a failed assert.
// RUN: %exits 130 %await-output interrupt 1 waiting %run %t.ptx --kernel hang | grep -x waiting
// RUN: %exits 1 %run %t.ptx --kernel fail --block 4 2>&1 | FileCheck %s
// CHECK:      before
// CHECK-NEXT: bound_ptx.cu:{{[0-9]+}}: void fail(): block: [0,0,0], thread: [2,0,0] Assertion `threadIdx.x != 2` failed.
// CHECK-NEXT: ptxrt: kernel 'fail' failed an assert at {{.*}}bound_ptx.cu

// RUN: %run %t.ptx --kernel allocate --block 256 --heap 1M | grep -x '256 threads'

PTXRT_KERNEL __launch_bounds__(1024, 2) void flood() {
  for (int number = 0; number < 4; ++number) {
    printf("%d %60d\n", blockIdx.x * blockDim.x + threadIdx.x, number);
  }
}

__device__ volatile int never;

PTXRT_KERNEL void hang() {
  printf("waiting\n");
  while (never == 0) {
  }
}

PTXRT_KERNEL void fail() {
  if (threadIdx.x == 2) {
    printf("before\n");
  }
  assert(threadIdx.x != 2);
}

/// In all it takes 16 times the heap, so free must work.
PTXRT_KERNEL __launch_bounds__(1024, 2) void allocate() {
  bool is_right = true;
  for (int round = 0; round < 64; ++round) {
    void *block = round % 2 == 0 ? ptxrt_malloc(1024) : ptxrt_aligned_alloc(512, 1000);
    assert(block != nullptr);
    auto *words = static_cast<volatile unsigned *>(block);
    words[0] = threadIdx.x;
    words[249] = threadIdx.x;
    __syncthreads();
    is_right &= words[0] == threadIdx.x && words[249] == threadIdx.x;
    is_right &= reinterpret_cast<size_t>(block) % (round % 2 == 0 ? 16 : 512) == 0;
    free(block);
  }
  const int count = __syncthreads_count(is_right);
  if (threadIdx.x == 0) {
    printf("%d threads\n", count);
  }
}
