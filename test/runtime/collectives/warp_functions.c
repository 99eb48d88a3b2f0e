// Every warp function of the C ABI against a model, on sparse masks, partial warps and several
// groups at once.
// RUN: %python %S/Inputs/warp_cases.py make %t.cases
// DEFINE: %{launch} = --grid 24 --block 5,3,5 --arg file:%t.cases --arg zeros:u64:576000 --dump 1=%t.out
// RUN: %run %kernel %{launch} && %python %S/Inputs/warp_cases.py check c %t.out
// RUN: %run %kernel{-O0} %{launch} && %python %S/Inputs/warp_cases.py check c %t.out
#include "Inputs/warp_cases.h"

static PTXRT_SHARED uint64_t posted[96];

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PUT(T, result) __builtin_memcpy(out++, &(T){result}, sizeof(T));

#define EXCHANGES(t, T)                                                                            \
  PUT(T, ptxrt_shuffle_##t(mask, value, own.operand, own.width))                                   \
  PUT(T, ptxrt_shuffle_up_##t(mask, value, own.operand, own.width))                                \
  PUT(T, ptxrt_shuffle_down_##t(mask, value, own.operand, own.width))                              \
  PUT(T, ptxrt_shuffle_xor_##t(mask, value, own.operand, own.width))                               \
  PUT(T, ptxrt_read_first_lane_##t(mask, value))                                                   \
  *out++ = ptxrt_match_any_##t(mask, value);                                                       \
  *out++ = ptxrt_match_all_##t(mask, value);

#define FOLDS(op_t, T)                                                                             \
  PUT(T, ptxrt_warp_reduce_##op_t(mask, value))                                                    \
  PUT(T, ptxrt_warp_inclusive_scan_##op_t(mask, value))                                            \
  PUT(T, ptxrt_warp_exclusive_scan_##op_t(mask, value))

#define NUMBER(t, T) EXCHANGES(t, T) FOLDS(add_##t, T) FOLDS(min_##t, T) FOLDS(max_##t, T)

#define INTEGER(t, T)                                                                              \
  {                                                                                                \
    const T value = (T)own.bits;                                                                   \
    NUMBER(t, T) FOLDS(and_##t, T) FOLDS(or_##t, T) FOLDS(xor_##t, T)                              \
  }

#define REAL(t, T)                                                                                 \
  {                                                                                                \
    const T value = (T)(int16_t)own.bits / 4;                                                      \
    NUMBER(t, T)                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

PTXRT_KERNEL void warp_functions(const struct lane_case *cases, uint64_t *out) {
  const uint32_t thread = ptxrt_thread_idx(0) + 5 * ptxrt_thread_idx(1) + 15 * ptxrt_thread_idx(2);
  const struct lane_case own = cases[ptxrt_block_idx(0) * 75 + thread];
  const uint32_t mask = own.mask;
  out += (ptxrt_block_idx(0) * 75 + thread) * results_per_thread;

  *out++ = ptxrt_lane_id();
  *out++ = ptxrt_warp_id();
  *out++ = ptxrt_warp_mask();
  if (mask == 0) {
    ptxrt_exit_thread();
  }
  *out++ = ptxrt_first_lane(mask);
  *out++ = ptxrt_last_lane(mask);
  *out++ = ptxrt_is_first_lane(mask);
  *out++ = ptxrt_lane_rank(mask);
  *out++ = ptxrt_ballot(mask, own.bits & 2);
  *out++ = ptxrt_warp_any(mask, own.bits & 2);
  *out++ = ptxrt_warp_all(mask, own.bits & 2);
  posted[thread] = own.bits;
  ptxrt_syncwarp(mask);
  *out++ = posted[thread / 32 * 32 + ptxrt_last_lane(mask)];

  PTXRT_EACH_INTEGER(INTEGER)
  REAL(f32, float)
  REAL(f64, double)
}
