// Debug sections hold labels, which ptxas refuses before PTX 7.0.
// REQUIRES: ptxas
// RUN: %compile -g -- --cuda-noopt-device-debug > %t.ptx
// RUN: grep '\.section.*\.debug_loc' %t.ptx && %ptxas -arch sm_75 %t.ptx -o %t.cubin

// The debug information may come with the input.
// RUN: %compile -g --emit-llvm -- --cuda-noopt-device-debug > %t.ll
// RUN: %ptxrt compile %t.ll -o %t.ptx
// RUN: grep '\.section.*\.debug_loc' %t.ptx && %ptxas -arch sm_75 %t.ptx -o %t.cubin

// Other PTX keeps its version.
// RUN: %compile | grep -x '.version 6.3'
// RUN: %compile -g --arch sm_90 -- --cuda-noopt-device-debug | grep -x '.version 7.8'
#include <ptxrt/ptxrt.h>

PTXRT_KERNEL void triangle(volatile int *out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += i;
    *out = sum;
  }
}
