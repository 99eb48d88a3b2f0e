// Warp sync, votes, shuffles and matches. <ptxrt/warp.hpp> says what a mask must be.
#pragma once

#include <ptxrt/detail/warp/lanes.hpp>

#include <type_traits>

#if PTXRT_CUDA

// NOLINTBEGIN(bugprone-branch-clone): the check takes all `asm` statements to be the same
namespace ptxrt {
namespace detail::lanes {

enum class shuffle_mode : uint8_t { index, up, down, butterfly };

template <shuffle_mode Mode>
PTXRT_DEVICE_INLINE uint32_t shuffle_word(lane_mask mask, uint32_t word, uint32_t operand,
                                          uint32_t width) {
  // The lanes that share a segment, and the lane at which one ends.
  const uint32_t bounds = (lane_count - width) << 8 | (Mode == shuffle_mode::up ? 0 : 31);
  uint32_t got = 0;
  if constexpr (Mode == shuffle_mode::index) {
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
                 : "=r"(got)
                 : "r"(word), "r"(operand), "r"(bounds), "r"(mask));
  } else if constexpr (Mode == shuffle_mode::up) {
    asm volatile("shfl.sync.up.b32 %0, %1, %2, %3, %4;"
                 : "=r"(got)
                 : "r"(word), "r"(operand), "r"(bounds), "r"(mask));
  } else if constexpr (Mode == shuffle_mode::down) {
    asm volatile("shfl.sync.down.b32 %0, %1, %2, %3, %4;"
                 : "=r"(got)
                 : "r"(word), "r"(operand), "r"(bounds), "r"(mask));
  } else {
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, %3, %4;"
                 : "=r"(got)
                 : "r"(word), "r"(operand), "r"(bounds), "r"(mask));
  }
  return got;
}

/// The bare instruction, on each word of a value. The source must be in the mask.
template <shuffle_mode Mode = shuffle_mode::index, class T>
PTXRT_DEVICE_INLINE T exchange(lane_mask mask, T value, uint32_t operand,
                               uint32_t width = lane_count) {
  static_assert(std::is_trivially_copyable_v<T>,
                "lanes can exchange only a trivially copyable type");
  constexpr size_t count = (sizeof(T) + 3) / 4;
  uint32_t words[count] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
#pragma unroll
  for (uint32_t &word : words) {
    word = shuffle_word<Mode>(mask, word, operand, width);
  }
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

/// Written so that it folds to true for a constant full mask.
PTXRT_DEVICE_INLINE bool contains(lane_mask mask, uint32_t lane) {
  return (~mask >> lane % lane_count & 1) == 0;
}

} // namespace detail::lanes

/// Unlike the other collectives, this orders memory among the lanes.
PTXRT_DEVICE_INLINE void syncwarp(lane_mask mask) {
  asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

/// The lanes of the mask in which the predicate holds.
PTXRT_DEVICE_INLINE lane_mask ballot(lane_mask mask, bool predicate) {
  lane_mask votes = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
               : "=r"(votes)
               : "r"(predicate ? 1 : 0), "r"(mask));
  return votes;
}

PTXRT_DEVICE_INLINE bool warp_any(lane_mask mask, bool predicate) {
  uint32_t any = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.any.pred p, p, %2; "
               "selp.s32 %0, 1, 0, p; }"
               : "=r"(any)
               : "r"(predicate ? 1 : 0), "r"(mask));
  return any != 0;
}

PTXRT_DEVICE_INLINE bool warp_all(lane_mask mask, bool predicate) {
  return !warp_any(mask, !predicate);
}

// Shuffles work within segments of `width` lanes, a power of two. A lane whose source is outside
// the mask, or past the end of the segment, keeps its own value.

/// The value of lane `lane % width` of this lane's segment.
template <class T>
PTXRT_DEVICE_INLINE T shuffle(lane_mask mask, T value, uint32_t lane, uint32_t width = lane_count) {
  using namespace detail::lanes;
  const uint32_t source = (lane_id() & ~(width - 1)) | (lane & (width - 1));
  return exchange(mask, value, contains(mask, source) ? lane : lane_id(), width);
}

/// The value of the lane `delta % 32` below this one.
template <class T>
PTXRT_DEVICE_INLINE T shuffle_up(lane_mask mask, T value, uint32_t delta,
                                 uint32_t width = lane_count) {
  using namespace detail::lanes;
  return exchange<shuffle_mode::up>(mask, value, contains(mask, lane_id() - delta) ? delta : 0,
                                    width);
}

/// The value of the lane `delta % 32` above this one.
template <class T>
PTXRT_DEVICE_INLINE T shuffle_down(lane_mask mask, T value, uint32_t delta,
                                   uint32_t width = lane_count) {
  using namespace detail::lanes;
  return exchange<shuffle_mode::down>(mask, value, contains(mask, lane_id() + delta) ? delta : 0,
                                      width);
}

/// The value of lane `lane_id() ^ bits % 32`, which may lie in an earlier segment.
template <class T>
PTXRT_DEVICE_INLINE T shuffle_xor(lane_mask mask, T value, uint32_t bits,
                                  uint32_t width = lane_count) {
  using namespace detail::lanes;
  return exchange<shuffle_mode::butterfly>(mask, value, contains(mask, lane_id() ^ bits) ? bits : 0,
                                           width);
}

template <class T> PTXRT_DEVICE_INLINE T read_first_lane(lane_mask mask, T value) {
  return detail::lanes::exchange(mask, value, first_lane(mask));
}

/// The lanes of the mask whose value has the same bits as this lane's.
template <class T> PTXRT_DEVICE_INLINE lane_mask match_any(lane_mask mask, T value) {
  static_assert(std::is_arithmetic_v<T> || std::has_unique_object_representations_v<T>,
                "a match compares bits, so it takes a number, or a type with no padding and no "
                "floating-point member");
  using word = std::conditional_t<sizeof(T) <= 4, uint32_t, uint64_t>;
  word words[(sizeof(T) + 7) / 8] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  lane_mask peers = full_mask;
#pragma unroll
  for (const word each : words) {
    lane_mask same = 0;
    if constexpr (sizeof(word) == 4) {
      asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(same) : "r"(each), "r"(mask));
    } else {
      asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(same) : "l"(each), "r"(mask));
    }
    peers &= same;
  }
  return peers;
}

/// Whether the value has the same bits in every lane of the mask.
template <class T> PTXRT_DEVICE_INLINE bool match_all(lane_mask mask, T value) {
  if constexpr (std::is_scalar_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
    lane_mask all = 0;
    if constexpr (sizeof(T) == 4) {
      asm volatile("match.all.sync.b32 %0, %1, %2;"
                   : "=r"(all)
                   : "r"(__builtin_bit_cast(uint32_t, value)), "r"(mask));
    } else {
      asm volatile("match.all.sync.b64 %0, %1, %2;"
                   : "=r"(all)
                   : "l"(__builtin_bit_cast(uint64_t, value)), "r"(mask));
    }
    return all != 0;
  } else {
    return match_any(mask, value) == mask;
  }
}

} // namespace ptxrt
// NOLINTEND(bugprone-branch-clone)

#endif
