// errno and strtok belong to each thread, and all threads draw from one rand.
// RUN: %run %kernel --kernel own_state --grid 1024 --block 16,8,8 --arg zeros:u32:2 --dump 0 \
// RUN:   | FileCheck %s --check-prefix MILLION
// RUN: %run %kernel{-O0} --kernel own_state --grid 2 --block 7,3,2 --arg zeros:u32:2 --dump 0 \
// RUN:   | FileCheck %s --check-prefix FEW
// RUN: %run %kernel --kernel draw --grid 2 --block 32 > %t
// RUN: %run %kernel --kernel draw_in_turn | sort > %t.in_turn
// RUN: sort %t | diff - %t.in_turn && sort -u %t | wc -l | grep -x 64
#include <errno.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// MILLION: 1048576
// MILLION-NEXT: {{^0$}}
// FEW: {{^84$}}
// FEW-NEXT: {{^0$}}
PTXRT_KERNEL void own_state(unsigned *right_and_wrong) {
  const unsigned me = ptxrt_thread_idx_x() + 3 * ptxrt_thread_idx_y() + 5 * ptxrt_thread_idx_z();
  int is_right = errno == 0;
  char words[] = "a b";
  words[2] = (char)('a' + me % 26);
  strtok(words, " ");
  const int overflows = me % 2 != 0;
  strtol(overflows ? "99999999999999999999" : "9", NULL, 10);
  ptxrt_syncthreads();
  is_right = is_right && errno == (overflows ? ERANGE : 0) && strtok(NULL, " ") == words + 2;
  // The next block must not inherit this.
  errno = EDOM;
  __atomic_fetch_add(&right_and_wrong[!is_right], 1, __ATOMIC_RELAXED);
}

PTXRT_KERNEL void draw(void) { printf("%d\n", rand()); }

PTXRT_KERNEL void draw_in_turn(void) {
  rand();
  srand(1); // NOLINT(bugprone-random-generator-seed)
  for (int count = 0; count < 64; ++count) {
    printf("%d\n", rand());
  }
}
