// GCC's OpenMP runs on the CPU device, and not on the host. Each of its threads is a warp whose
// lanes all make the same plain loads and stores, so this also tests that they do so in lockstep.
// REQUIRES: gcc-offload
// RUN: gcc-12 -O2 -fopenmp -foffload=nvptx-none -foffload-options=-Wa,--no-verify -no-pie \
// RUN:   -foffload-options=-latomic %s -o %t
// RUN: %on_cpu_driver OMP_TARGET_OFFLOAD=mandatory %t | FileCheck %s --match-full-lines
#include <omp.h>
#include <stdio.h>

enum { count = 1000 };
static int values[count];

int main(void) {
  long sum = 0;
  int on_host = 0;
  for (int at = 0; at < count; ++at) {
    values[at] = at;
  }
#pragma omp target teams distribute parallel for num_teams(3) map(values)                          \
    reduction(+ : sum, on_host)
  for (int at = 0; at < count; ++at) {
    values[at] += 1;
    sum += values[at];
    on_host += omp_is_initial_device();
  }
  printf("%d iterations on the host, sum %ld, last %d\n", on_host, sum, values[count - 1]);
  // CHECK: 0 iterations on the host, sum 500500, last 1000

#pragma omp target teams distribute parallel for simd num_teams(2) map(values)
  for (int at = 0; at < count; ++at) {
    values[at] *= 2;
  }
  printf("first %d, last %d\n", values[0], values[count - 1]);
  // CHECK-NEXT: first 2, last 2000

  int arrived = 0, seen = 0;
#pragma omp target parallel num_threads(4) map(arrived, seen)
  {
#pragma omp critical
    arrived += 1;
#pragma omp barrier
#pragma omp atomic
    seen += arrived;
  }
  printf("%d arrived, %d seen\n", arrived, seen);
  // CHECK-NEXT: 4 arrived, 16 seen
}
