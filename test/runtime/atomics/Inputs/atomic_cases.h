/* What atomic_cases.py gives each thread. */
#ifndef ATOMIC_CASES_H
#define ATOMIC_CASES_H

#include <ptxrt/ptxrt.h>

struct atomic_case {
  uint64_t integers[2];
  double reals[2];
};

static const uint32_t results_per_thread = 108;

#endif
