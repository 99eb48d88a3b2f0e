// A kernel that prints for ever still ends at its timeout or Ctrl-C, with no torn line and no gap.
// RUN: %exits 124 %await-output timeout 50 '^77 ' %ptxrt run %kernel --block 96 --buffer 64K > %t
// RUN: %python %S/Inputs/check_prefixes.py %t
// RUN: %exits 130 %await-output interrupt 50 '^77 ' %run %kernel --block 96 --buffer 64K > %t
// RUN: %python %S/Inputs/check_prefixes.py %t
// RUN: rm %t
PTXRT_KERNEL void chatter() {
  for (unsigned line = 0;; ++line) {
    printf("%d %u of thread %d\n", threadIdx.x, line, threadIdx.x);
  }
}
