// Constructors run once, by priority, before the first kernel. Destructors follow the last one, in
// reverse, after the handlers of atexit. Dumps show what the kernels left.
// SEEDS: 1 --check
// RUN: %run %kernel --kernel use --kernel use --block 2 --dump uses --heap-check 2>&1 \
// RUN:   | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0 -g --arch sm_80} --block 2 | FileCheck %s --check-prefix ONLY-KERNEL
// ONLY-KERNEL: {{^}}plain 2
// ONLY-KERNEL: {{^}}last
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <stdlib.h>

static int *block;
int uses;

static void handler(void) { printf("handler\n"); }

__attribute__((constructor)) static void plain_1(void) { printf("plain 1\n"); }
__attribute__((constructor(1000))) static void second(void) { printf("second %d\n", *block); }
__attribute__((constructor)) static void plain_2(void) { printf("plain 2\n"); }
__attribute__((constructor(200))) static void first(void) {
  block = malloc(sizeof *block);
  *block = 7;
  printf("first %d\n", atexit(handler));
}

__attribute__((destructor(200))) static void last(void) {
  free(block);
  printf("last\n");
}
__attribute__((destructor)) static void end_1(void) { printf("end 1\n"); }
__attribute__((destructor)) static void end_2(void) {
  printf("end 2\n");
  uses = -1;
}

PTXRT_KERNEL void use(void) {
  if (ptxrt_thread_idx_x() == 0) {
    printf("kernel %d\n", *block + uses++);
  }
}

// CHECK:      first 0
// CHECK-NEXT: second 7
// CHECK-NEXT: plain 1
// CHECK-NEXT: plain 2
// CHECK-NEXT: kernel 7
// CHECK-NEXT: kernel 8
// CHECK-NEXT: {{.*}}2
// CHECK-NEXT: handler
// CHECK-NEXT: end 2
// CHECK-NEXT: end 1
// CHECK-NEXT: last
// CHECK-NOT:  {{.}}
