// Past 64 registers, a block of 1024 threads cannot launch. The runtime must leave room for one.
// REQUIRES: ptxas
// DEFINE: %{no-spills} = --implicit-check-not '{{ [1-9][0-9]* bytes spill}}'
// RUN: for arch in sm_75 sm_120; do %compile --arch $arch | %ptxas -v -arch=$arch -o /dev/null - 2>&1 \
// RUN:   | FileCheck %s %{no-spills} || exit 1; done
// CHECK: Used {{([1-5][0-9]|6[0-4])}} registers

// With 40, an SM of an H100 holds three quarters of its threads.
// RUN: %compile --arch sm_90 | %ptxas -v -arch=sm_90 -o /dev/null - 2>&1 | FileCheck %s --check-prefix SM90 %{no-spills}
// SM90: Used {{([1-3][0-9]|40)}} registers
PTXRT_KERNEL void small(size_t size) {
  void *block = malloc(size);
  assert(block != nullptr);
  printf("%p\n", block);
  free(block);
}
