// The C forms of <ptxrt/warp.hpp>.
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/warp.hpp>

using namespace ptxrt;

PTXRT_INLINE_API uint32_t ptxrt_lane_id() { return lane_id(); }
PTXRT_INLINE_API uint32_t ptxrt_lane_count() { return lane_count; }
PTXRT_INLINE_API uint32_t ptxrt_warp_id() { return warp_id(); }
PTXRT_INLINE_API uint32_t ptxrt_warp_slot() { return warp_slot(); }
PTXRT_INLINE_API uint32_t ptxrt_sm_id() { return sm_id(); }
PTXRT_INLINE_API uint32_t ptxrt_sm_id_limit() { return sm_id_limit(); }

PTXRT_INLINE_API uint32_t ptxrt_active_mask() { return active_mask(); }
PTXRT_INLINE_API uint32_t ptxrt_warp_mask() { return warp_mask(); }
PTXRT_INLINE_API uint32_t ptxrt_first_lane(uint32_t mask) { return first_lane(mask); }
PTXRT_INLINE_API uint32_t ptxrt_last_lane(uint32_t mask) { return last_lane(mask); }
PTXRT_INLINE_API int ptxrt_is_first_lane(uint32_t mask) { return is_first_lane(mask); }
PTXRT_INLINE_API uint32_t ptxrt_lane_rank(uint32_t mask) { return lane_rank(mask); }

PTXRT_INLINE_API void ptxrt_syncwarp(uint32_t mask) { syncwarp(mask); }
PTXRT_INLINE_API uint32_t ptxrt_ballot(uint32_t mask, int predicate) {
  return ballot(mask, predicate != 0);
}
PTXRT_INLINE_API int ptxrt_warp_any(uint32_t mask, int predicate) {
  return warp_any(mask, predicate != 0);
}
PTXRT_INLINE_API int ptxrt_warp_all(uint32_t mask, int predicate) {
  return warp_all(mask, predicate != 0);
}

#define SHUFFLES_AND_MATCHES(t, T)                                                                 \
  PTXRT_INLINE_API T ptxrt_shuffle_##t(uint32_t mask, T value, uint32_t lane, uint32_t width) {    \
    return shuffle(mask, value, lane, width);                                                      \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_shuffle_up_##t(uint32_t mask, T value, uint32_t delta,                  \
                                          uint32_t width) {                                        \
    return shuffle_up(mask, value, delta, width);                                                  \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_shuffle_down_##t(uint32_t mask, T value, uint32_t delta,                \
                                            uint32_t width) {                                      \
    return shuffle_down(mask, value, delta, width);                                                \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_shuffle_xor_##t(uint32_t mask, T value, uint32_t bits,                  \
                                           uint32_t width) {                                       \
    return shuffle_xor(mask, value, bits, width);                                                  \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_read_first_lane_##t(uint32_t mask, T value) {                           \
    return read_first_lane(mask, value);                                                           \
  }                                                                                                \
  PTXRT_INLINE_API uint32_t ptxrt_match_any_##t(uint32_t mask, T value) {                          \
    return match_any(mask, value);                                                                 \
  }                                                                                                \
  PTXRT_INLINE_API int ptxrt_match_all_##t(uint32_t mask, T value) {                               \
    return match_all(mask, value);                                                                 \
  }
PTXRT_EACH_NUMBER(SHUFFLES_AND_MATCHES)

#define REDUCE_AND_SCANS(op_t, T, Op)                                                              \
  PTXRT_INLINE_API T ptxrt_warp_reduce_##op_t(uint32_t mask, T value) {                            \
    return warp_reduce<T, Op>(mask, value);                                                        \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_warp_inclusive_scan_##op_t(uint32_t mask, T value) {                    \
    return warp_inclusive_scan<T, Op>(mask, value);                                                \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_warp_exclusive_scan_##op_t(uint32_t mask, T value) {                    \
    return warp_exclusive_scan<T, Op>(mask, value);                                                \
  }
#define ARITHMETIC(t, T)                                                                           \
  REDUCE_AND_SCANS(add_##t, T, op::add)                                                            \
  REDUCE_AND_SCANS(min_##t, T, op::min) REDUCE_AND_SCANS(max_##t, T, op::max)
#define BITWISE(t, T)                                                                              \
  REDUCE_AND_SCANS(and_##t, T, op::bit_and)                                                        \
  REDUCE_AND_SCANS(or_##t, T, op::bit_or) REDUCE_AND_SCANS(xor_##t, T, op::bit_xor)
PTXRT_EACH_NUMBER(ARITHMETIC)
PTXRT_EACH_INTEGER(BITWISE)
