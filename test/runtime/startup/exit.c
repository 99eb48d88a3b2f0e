// exit in a kernel ends all of its threads. One of the callers runs the handlers and destructors,
// and no line is lost that was printed before.
// SEEDS: 1 --check, 2, 3
// RUN: %exits 7 %run %kernel --grid 4 --block 64 --buffer 64K > %t 2> %t.err
// RUN: grep -x "ptxrt: kernel 'quit' called exit(7)" %t.err
// RUN: %expect-lines exact %t '[f"line {n}" for n in range(2000)] + ["handler", "destructor"]'
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <stdlib.h>

static void handler(void) { printf("handler\n"); }
__attribute__((destructor)) static void destructor(void) { printf("destructor\n"); }

PTXRT_KERNEL void quit(void) {
  const unsigned me = ptxrt_thread_idx_x();
  if (ptxrt_block_idx_x() != 0) {
    return;
  }
  if (me == 0) {
    atexit(handler);
    for (int line = 0; line < 2000; ++line) {
      printf("line %d\n", line);
    }
  }
  ptxrt_syncthreads();
  if (me % 3 == 1) {
    exit(7);
  }
  ptxrt_syncthreads();
  printf("past the barrier\n");
}
