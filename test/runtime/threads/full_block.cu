// The runtime must leave a kernel few enough registers to launch the largest block.
// RUN: %run %kernel --block 1024 > %t
// RUN: %expect-lines unordered %t "range(1024)"
PTXRT_KERNEL void full_block() {
  auto *cell = static_cast<volatile unsigned *>(malloc(sizeof(unsigned)));
  assert(cell != nullptr);
  *cell = threadIdx.x;
  printf("%u\n", *cell);
  free(const_cast<unsigned *>(cell));
}
