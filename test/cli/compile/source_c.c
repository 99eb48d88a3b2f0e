// A kernel may be written in C.
// RUN: %run %kernel --block 2 --arg zeros:i32:2 --dump 0 | FileCheck %s --match-full-lines
// RUN: %exits 2 %run %kernel --arg i64:0 2>&1 | FileCheck %s --check-prefix POINTER
#include <ptxrt/ptxrt.h>
#include <stdio.h>

PTXRT_KERNEL void fill(int *out) {
  const uint32_t thread = ptxrt_thread_idx_x();
  out[thread] = 10 + (int)thread;
  if (thread == 0) {
    printf("from %s, %.1f\n", "C", 1.5);
  }
}
// CHECK:      from C, 1.5
// CHECK-NEXT: 10
// CHECK-NEXT: 11
// POINTER: it is an integer of 8 bytes, and must be a buffer or null
