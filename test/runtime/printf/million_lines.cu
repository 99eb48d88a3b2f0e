// A million lines pass through the smallest ring. None is lost, torn or repeated, and each
// thread's lines keep their order.
// RUN: %run %kernel --grid 40 --block 250 --buffer 64K > %t
// RUN: %expect-lines by-first-word %t \
// RUN:   "(f'{t} line {i} x={t + i / 4:.2f}' for t in range(10000) for i in range(100))"
// RUN: rm %t
PTXRT_KERNEL void flood() {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  for (int line = 0; line < 100; ++line) {
    printf("%d line %d x=%.2f\n", me, line, me + line / 4.0);
  }
}
