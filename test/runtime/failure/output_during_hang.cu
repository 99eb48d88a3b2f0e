// Output arrives while the kernel still runs: the script sends Ctrl-C only once it has read it all.
// RUN: %exits 130 %await-output interrupt 512 waits %run %kernel --grid 8 --block 64 > %t
// DEFINE: %{check} = %expect-lines unordered %t "(f'{t} waits' for t in range(512))"
// RUN: %{check}

// RUN: %exits 124 %await-output timeout 512 waits %ptxrt run %kernel --grid 8 --block 64 > %t 2> %t.err
// RUN: %{check}
// RUN: FileCheck %s < %t.err
// CHECK: ptxrt: kernel 'hang' timed out after {{[0-9.]+}} s

__device__ volatile int never;

PTXRT_KERNEL void hang() {
  printf("%d waits\n", blockIdx.x * blockDim.x + threadIdx.x);
  while (never == 0) {
  }
}
