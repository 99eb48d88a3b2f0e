// printf, malloc and assert work in a kernel that is written in C.
// RUN: %exits 1 %run %kernel --block 2 2>&1 | FileCheck %s
// RUN: %exits 1 %run %kernel{-O0} --block 2 2>&1 | FileCheck %s
#include <assert.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <stdlib.h>

// A call through a pointer stays variadic, as every call does under -fno-builtin.
int (*volatile print)(const char *, ...) = printf;

PTXRT_KERNEL void in_c(void) {
  const unsigned me = ptxrt_thread_idx_x();
  double *cell = malloc(sizeof *cell);
  *cell = me + 0.5;
  printf("%u holds %.1f\n", me, *cell);
  ptxrt_syncthreads();
  print("%c %.1f %s %lld\n", 'a' + me, *cell, "variadic", 1LL << 40);
  free(cell);
  ptxrt_syncthreads();
  // CHECK-DAG: 0 holds 0.5
  // CHECK-DAG: 1 holds 1.5
  // CHECK-DAG: a 0.5 variadic 1099511627776
  // CHECK-DAG: b 1.5 variadic 1099511627776
  // CHECK: plain_c.c:[[@LINE+1]]: in_c: block: [0,0,0], thread: [1,0,0] Assertion `me == 0` failed.
  assert(me == 0);
}
