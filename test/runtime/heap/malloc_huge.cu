// One block above 4 GiB, whose offsets and size need more than 32 bits, beside small ones.
// RUN: %run %kernel --heap 4300M | FileCheck %s --match-full-lines
// CHECK: apart: 1, refused: 1, again: 1

PTXRT_KERNEL void huge() {
  constexpr size_t size = (size_t{4} << 30) + 12345;
  auto *large = static_cast<volatile char *>(malloc(size));
  auto *small = static_cast<volatile char *>(malloc(16));
  assert(large != nullptr && small != nullptr);
  large[12344] = 1;
  large[size - 1] = 2;
  const bool apart = large[12344] == 1 && (small + 16 <= large || small >= large + size);
  const bool refused = malloc(size) == nullptr;
  free(const_cast<char *>(large));
  printf("apart: %d, refused: %d, again: %d\n", apart, refused, malloc(size) != nullptr);
}
