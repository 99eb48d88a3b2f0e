// Each way that a run can end has its exit code, and keeps what the kernel printed.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
__device__ volatile bool is_done;

__global__ void fail() {
  printf("before\n");
  assert(is_done);
}
// RUN: %exits 1 %run %t.ptx --kernel fail 2> %t.err | xargs | grep -x before
// RUN: grep "ptxrt: kernel 'fail' failed an assert at .*exit_codes.cu" %t.err

__global__ void fault(int *target) { *target = 1; }
// RUN: %exits 1 %run %t.ptx --kernel fault --arg null 2>&1 | grep "'fault' used a bad address"

__global__ void hang() {
  printf("before\n");
  while (!is_done) {
  }
}
// RUN: echo precious > %t.old
// RUN: %exits 124 %await-output timeout 1 before %ptxrt run %t.ptx --kernel hang --dump is_done=%t.old 2> %t.err \
// RUN:   | xargs | grep -x before
// RUN: grep -x "ptxrt: kernel 'hang' timed out after [0-9.]* s" %t.err
// RUN: grep -x precious %t.old
// RUN: grep "old was not written, and still holds what it did before this run" %t.err
// RUN: for seconds in 0 -1 nan soon; do \
// RUN:   %exits 2 %run %t.ptx --timeout=$seconds 2>&1 | grep 'not a positive number' || exit; done

// RUN: %exits 130 %await-output interrupt 1 before %run %t.ptx --kernel hang 2> %t.err | grep -x before
// RUN: grep -x "ptxrt: kernel 'hang' was interrupted" %t.err

__global__ void flood() {
  while (!is_done) {
    printf("before\n");
  }
}
// A reader that closes the pipe cuts the run short, whether or not the kernel prints again.
// RUN: for kernel in flood hang; do \
// RUN:   %exits 141 %run %t.ptx --kernel $kernel 2> %t.err | head -n 1 | grep -x before || exit; \
// RUN:   count 0 < %t.err || exit; done

// RUN: %exits 141 %run %t.ptx --kernel flood --tail 3 | true

__global__ void once() { printf("before\n"); }
// RUN: for kernel in once flood hang; do \
// RUN:   %exits 2 %run %t.ptx --kernel $kernel 2>&1 > /dev/full | FileCheck %s || exit; done
// RUN: %exits 2 %run %t.ptx --kernel fault --arg zeros:i32:1 --dump 0 2>&1 > /dev/full | FileCheck %s
// RUN: %exits 2 %ptxrt --help 2>&1 > /dev/full | FileCheck %s
// RUN: %exits 2 %run %kernel --runtime driver --kernel once 2>&1 > /dev/full | grep 'cannot write'
// RUN: not %run %t.ptx --kernel fail --sort 2>&1 > /dev/full | grep 'cannot write the output'
// CHECK: ptxrt: cannot write the output: No space left on device
// CHECK-EMPTY:
