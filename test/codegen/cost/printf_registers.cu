// With 32 registers, an SM of an H100 holds all its threads.
// REQUIRES: ptxas
// DEFINE: %{check} = %ptxas -v -arch=sm_90 -o /dev/null - 2>&1 \
// DEFINE:   | FileCheck %s --implicit-check-not '{{ [1-9][0-9]* bytes spill}}'
// RUN: %compile --arch sm_90 | %{check}
// RUN: %compile --arch sm_90 -- -DUSES_RESULT | %{check}
// RUN: %compile --arch sm_90 --runtime driver > %t.ptx
// RUN: %ptxrt compile %t.ptx -o - | %{check}
// CHECK: Used {{([12][0-9]|3[0-2])}} registers

// Where no call uses its result, a silenced one does not even walk its format.
// RUN: %compile | not grep ptxrt_ring_count_arguments

PTXRT_KERNEL void small(float *x) {
  if (x[threadIdx.x] < 0) {
    [[maybe_unused]] const int count =
        printf("block %d thread %d x=%f\n", blockIdx.x, threadIdx.x, x[threadIdx.x]);
#ifdef USES_RESULT
    x[0] = static_cast<float>(count);
#endif
  }
}
