// CUDA's warp functions.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>

PTXRT_INTRINSIC unsigned __activemask() { return __nvvm_activemask(); }
PTXRT_INTRINSIC void __syncwarp(unsigned mask = ~0U) { __nvvm_bar_warp_sync(mask); }

PTXRT_INTRINSIC unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}
PTXRT_INTRINSIC int __all_sync(unsigned mask, int predicate) {
  return __nvvm_vote_all_sync(mask, predicate);
}
PTXRT_INTRINSIC int __any_sync(unsigned mask, int predicate) {
  return __nvvm_vote_any_sync(mask, predicate);
}
PTXRT_INTRINSIC int __uni_sync(unsigned mask, int predicate) {
  return __nvvm_vote_uni_sync(mask, predicate);
}

namespace ptxrt::prelude {

template <class T> PTXRT_INTRINSIC long long bits_of(T value) {
  static_assert(sizeof(T) <= 8, "a warp function takes a value of at most 8 bytes");
  long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

/// Moves a value between lanes one 32-bit word at a time.
template <class T, class Shuffle> PTXRT_INTRINSIC T shuffle_words(T value, Shuffle shuffle) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words) {
    word = shuffle(word);
  }
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

} // namespace ptxrt::prelude

// The last operand of `shfl` holds the segment mask and the lane at which a segment ends.
#define PTXRT_SHUFFLE(name, builtin, last_lane)                                                    \
  template <class T> PTXRT_INTRINSIC T name(unsigned mask, T value, int lane, int width = 32) {    \
    return ptxrt::prelude::shuffle_words(value, [=](int word) {                                    \
      return builtin(mask, word, lane, (32 - width) << 8 | (last_lane));                           \
    });                                                                                            \
  }

PTXRT_SHUFFLE(__shfl_sync, __nvvm_shfl_sync_idx_i32, 31)
PTXRT_SHUFFLE(__shfl_up_sync, __nvvm_shfl_sync_up_i32, 0)
PTXRT_SHUFFLE(__shfl_down_sync, __nvvm_shfl_sync_down_i32, 31)
PTXRT_SHUFFLE(__shfl_xor_sync, __nvvm_shfl_sync_bfly_i32, 31)
#undef PTXRT_SHUFFLE

template <class T> PTXRT_INTRINSIC unsigned __match_any_sync(unsigned mask, T value) {
  return __nvvm_match_any_sync_i64(mask, ptxrt::prelude::bits_of(value));
}

template <class T>
PTXRT_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int *predicate) {
  return __nvvm_match_all_sync_i64p(mask, ptxrt::prelude::bits_of(value), predicate);
}

#if __CUDA_ARCH__ >= 800
#define PTXRT_REDUCE(name, T, builtin)                                                             \
  PTXRT_INTRINSIC T name(unsigned mask, T value) { return builtin(value, mask); }

PTXRT_REDUCE(__reduce_add_sync, int, __nvvm_redux_sync_add)
PTXRT_REDUCE(__reduce_min_sync, int, __nvvm_redux_sync_min)
PTXRT_REDUCE(__reduce_max_sync, int, __nvvm_redux_sync_max)
PTXRT_REDUCE(__reduce_add_sync, unsigned, __nvvm_redux_sync_add)
PTXRT_REDUCE(__reduce_min_sync, unsigned, __nvvm_redux_sync_umin)
PTXRT_REDUCE(__reduce_max_sync, unsigned, __nvvm_redux_sync_umax)
PTXRT_REDUCE(__reduce_and_sync, unsigned, __nvvm_redux_sync_and)
PTXRT_REDUCE(__reduce_or_sync, unsigned, __nvvm_redux_sync_or)
PTXRT_REDUCE(__reduce_xor_sync, unsigned, __nvvm_redux_sync_xor)
#undef PTXRT_REDUCE
#endif
