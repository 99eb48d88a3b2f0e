// Indices by axis, address spaces, ids, clocks and exit, through the C ABI.
// RUN: %run %kernel --grid 2,3,4 --block 7,6,5 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --grid 2,3,4 --block 7,6,5 | FileCheck %s --match-full-lines
#include <ptxrt/ptxrt.h>
#include <stdio.h>

PTXRT_GLOBAL int in_global;
static PTXRT_SHARED int in_shared;
const PTXRT_CONSTANT int in_constant = 1;

// Out of line, or the compiler would fold the tests.
__attribute__((noinline)) void show_space(const void *volatile pointer) {
  printf("%d%d%d%d\n", ptxrt_is_global(pointer), ptxrt_is_shared(pointer),
         ptxrt_is_constant(pointer), ptxrt_is_local(pointer));
}

PTXRT_KERNEL void thread_functions(void) {
  if (ptxrt_block_idx_x() != 1 || ptxrt_block_idx_y() != 2 || ptxrt_block_idx_z() != 3 ||
      ptxrt_thread_idx_x() != 6 || ptxrt_thread_idx_y() != 5 || ptxrt_thread_idx_z() != 4) {
    ptxrt_exit_thread();
  }
  for (volatile int axis = -1; axis <= 3; axis = axis + 1) {
    printf("%u of %u, %u of %u\n", ptxrt_thread_idx(axis), ptxrt_block_dim(axis),
           ptxrt_block_idx(axis), ptxrt_grid_dim(axis));
  }
  // CHECK-NOT:  {{.}}
  // CHECK:      0 of 1, 0 of 1
  // CHECK-NEXT: 6 of 7, 1 of 2
  // CHECK-NEXT: 5 of 6, 2 of 3
  // CHECK-NEXT: 4 of 5, 3 of 4
  // CHECK-NEXT: 0 of 1, 0 of 1

  printf("lane %u of %u, warp %u, %x %x\n", ptxrt_lane_id(), ptxrt_lane_count(), ptxrt_warp_id(),
         ptxrt_warp_mask(), ptxrt_active_mask());
  // CHECK-NEXT: lane 17 of 32, warp 6, 3ffff 20000
  printf("first %d %d %d\n", ptxrt_is_first_lane(3U << 17), ptxrt_is_first_lane(3U << 16),
         ptxrt_is_first_lane(3U << 18));
  // CHECK-NEXT: first 1 0 0
  printf("placed %d %d\n", ptxrt_sm_id() < ptxrt_sm_id_limit(), ptxrt_warp_slot() < 64);
  // CHECK-NEXT: placed 1 1

  const int in_local = 0;
  show_space((const void *)&in_global);
  show_space((const void *)&in_shared);
  show_space((const void *)&in_constant);
  show_space(&in_local);
  // CHECK-NEXT: 1000
  // CHECK-NEXT: 0100
  // PTX does not say that the constant window lies outside the global one.
  // CHECK-NEXT: {{[01]}}010
  // CHECK-NEXT: 0001

  // A sleep may take no time, so the timer says when 2 ms have passed. No SM is below 100 MHz.
  const uint32_t cycles32 = ptxrt_clock32();
  const uint64_t cycles64 = ptxrt_clock64();
  for (const uint64_t start = ptxrt_time_ns(); ptxrt_time_ns() - start < 2000000;) {
    ptxrt_sleep_ns(100000);
  }
  printf("clocks %d %d\n", ptxrt_clock32() - cycles32 > 100000,
         ptxrt_clock64() - cycles64 > 100000);
  // CHECK-NEXT: clocks 1 1
  // CHECK-NOT:  {{.}}
}
