/* What warp_cases.py gives each thread, and how a thread hands back its results. */
#ifndef WARP_CASES_H
#define WARP_CASES_H

#include <ptxrt/ptxrt.h>

struct lane_case {
  uint64_t bits; /* The lane's value: an integer takes the low bits, and a float counts quarters. */
  uint32_t mask; /* The lane's group, or zero if it sits out. */
  uint16_t operand;
  uint16_t width;
};

static const uint32_t results_per_thread = 320;

#endif
