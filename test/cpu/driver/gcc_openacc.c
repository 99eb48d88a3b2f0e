// GCC's OpenACC runs on the CPU device, and not on the host.
// REQUIRES: gcc-offload
// RUN: gcc-12 -O2 -fopenacc -foffload=nvptx-none -foffload-options=-Wa,--no-verify -no-pie %s -o %t
// RUN: %on_cpu_driver %t | FileCheck %s --match-full-lines
#include <openacc.h>
#include <stdio.h>

enum { count = 10000 };
static int squares[count];

int main(void) {
  printf("%d devices\n", acc_get_num_devices(acc_device_nvidia));
  // CHECK: 1 devices

  long sum = 0;
  int on_device = 0;
#pragma acc parallel loop gang worker vector num_gangs(4) num_workers(2) copyout(squares)          \
    reduction(+ : sum, on_device) async(1)
  for (int at = 0; at < count; ++at) {
    squares[at] = at * at;
    sum += at;
    on_device += acc_on_device(acc_device_nvidia);
  }
#pragma acc wait
  printf("%d iterations on the device, sum %ld, last %d\n", on_device, sum, squares[count - 1]);
  // CHECK-NEXT: 10000 iterations on the device, sum 49995000, last 99980001
}
