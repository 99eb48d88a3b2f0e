// A module carries only the parts that it calls, and its state variable.
// RUN: %compile | FileCheck %s --implicit-check-not .func --implicit-check-not atom
// RUN: %compile -O0 | FileCheck %s --implicit-check-not .func --implicit-check-not atom
// RUN: %compile -- '-DBODY=printf("hi")' | FileCheck %s --implicit-check-not ptxrt_heap --implicit-check-not ptxrt_assert --implicit-check-not .extern
// RUN: %compile -- '-DBODY=*out = (size_t)malloc(8)' | FileCheck %s --implicit-check-not ptxrt_ring --implicit-check-not ptxrt_heap_release --implicit-check-not .extern
// CHECK: .global .align 8 .b8 ptxrt_state[{{[0-9]+}}] = {3
#ifndef BODY
#define BODY *out = ptxrt_thread_idx_x()
#endif

PTXRT_KERNEL void small([[maybe_unused]] size_t *out) { BODY; }
