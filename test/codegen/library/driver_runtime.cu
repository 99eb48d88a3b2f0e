// --runtime driver is the same API on NVIDIA's system calls, and needs nothing of the host.
// RUN: %compile --runtime driver | FileCheck %s --implicit-check-not ptxrt
// With no realloc, each call is NVIDIA's bare one, as the benchmarks need.
// RUN: %compile --runtime driver | grep -cE '^\s*call' | grep -x 6
// CHECK-DAG: .extern .func {{.*}} vprintf
// CHECK-DAG: .extern .func {{.*}} malloc
// CHECK-DAG: .extern .func free
// CHECK-DAG: .extern .func __assertfail
PTXRT_KERNEL void baseline(void **blocks) {
  ptxrt_vprintf("hello\n", nullptr);
  blocks[0] = ptxrt_malloc(16);
  ptxrt_free(blocks[1]);
  blocks[3] = malloc(32);
  free(blocks[4]);
  assert(blocks[2] != nullptr);
}
