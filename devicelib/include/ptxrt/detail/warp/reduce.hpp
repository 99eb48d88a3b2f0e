// Reductions and scans over the lanes of a mask, in the order of their ids. An operation must be
// associative. It need not be commutative, and is never given a value from outside the mask.
//
// A full warp takes five shuffles at fixed distances. In any other mask, each lane points at the
// member before it, and each round doubles the distance by taking over its source's pointer:
//
//   lanes     1     4     5     9     12
//   round 1   .  <- 1  <- 4  <- 5  <- 9
//   round 2   .     .  <- 1  <- 4  <- 5
//   round 3   .     .     .     .  <- 1
#pragma once

#include <ptxrt/detail/warp/collectives.hpp>
#include <ptxrt/detail/warp/operations.hpp>

#if PTXRT_CUDA

namespace ptxrt {
namespace detail::lanes {

template <class Op> inline constexpr bool is_named = std::is_base_of_v<operations::named, Op>;

template <class Op, class T> PTXRT_HOST_DEVICE constexpr bool suits() {
  if constexpr (is_named<Op>) {
    return Op::template takes<T>;
  } else {
    return true;
  }
}

template <class T, class Op>
PTXRT_DEVICE_INLINE T combine(Op &operation, const T &earlier, const T &later) {
  static_assert(suits<Op, T>(), "ptxrt::op takes numbers, and its bit operations integers; for "
                                "another type, pass your own operation");
  if constexpr (suits<Op, T>()) {
    return static_cast<T>(operation(earlier, later));
  } else {
    return later;
  }
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
inline constexpr bool has_redux = true;
#else
inline constexpr bool has_redux = false;
#endif

/// Narrower integers are widened, which changes none of the low bits of any result.
template <class Op, class T> PTXRT_DEVICE_INLINE T redux(lane_mask mask, T value) {
  static constexpr ptx::text sign = std::is_signed_v<T> ? ".s32" : ".u32";
  static constexpr ptx::text code =
      ptx::text("redux.sync") + (std::is_same_v<Op, op::add>       ? ptx::text(".add") + sign
                                 : std::is_same_v<Op, op::min>     ? ptx::text(".min") + sign
                                 : std::is_same_v<Op, op::max>     ? ptx::text(".max") + sign
                                 : std::is_same_v<Op, op::bit_and> ? ptx::text(".and.b32")
                                 : std::is_same_v<Op, op::bit_or>  ? ptx::text(".or.b32")
                                                                   : ptx::text(".xor.b32"));
  uint32_t total = 0;
  PTXRT_ASM(code, 3, " %0, %1, %2;", "=r"(total), "r"(static_cast<uint32_t>(value)), "r"(mask));
  return static_cast<T>(total);
}

/// The member before this lane, or this lane if it is the first.
PTXRT_DEVICE_INLINE uint32_t previous(lane_mask mask) {
  const lane_mask earlier = mask & below();
  return earlier == 0 ? lane_id() : last_lane(earlier);
}

template <class T, class Op>
PTXRT_DEVICE_INLINE T scan_any_mask(lane_mask mask, T value, Op &operation) {
  const uint32_t rank = lane_rank(mask);
  uint32_t source = previous(mask);
#pragma unroll 1
  for (uint32_t distance = 1; distance < ptx::count_ones(mask); distance *= 2) {
    const T earlier = exchange(mask, value, source);
    source = exchange(mask, source, source);
    if (rank >= distance) {
      value = combine(operation, earlier, value);
    }
  }
  return value;
}

} // namespace detail::lanes

/// Combines the values of the mask's lanes up to and including this one.
template <class T, class Op = op::add>
PTXRT_DEVICE_INLINE T warp_inclusive_scan(lane_mask mask, T value, Op operation = {}) {
  using namespace detail::lanes;
  if (mask != full_mask) {
    return scan_any_mask(mask, value, operation);
  }
#pragma unroll
  for (uint32_t step = 0; step < 5; ++step) {
    const T earlier = exchange<shuffle_mode::up>(full_mask, value, 1U << step);
    if (lane_id() >= 1U << step) {
      value = combine(operation, earlier, value);
    }
  }
  return value;
}

/// Combines `initial` and the values of the mask's lanes below this one.
template <class T, class Op>
PTXRT_DEVICE_INLINE T warp_exclusive_scan(lane_mask mask, T value, Op operation,
                                          std::type_identity_t<T> initial) {
  using namespace detail::lanes;
  const T earlier = exchange(mask, warp_inclusive_scan(mask, value, operation), previous(mask));
  return is_first_lane(mask) ? initial : combine(operation, initial, earlier);
}

/// Combines the values of the mask's lanes below this one. The first gets the operation's identity.
template <class T, class Op = op::add>
PTXRT_DEVICE_INLINE T warp_exclusive_scan(lane_mask mask, T value, Op operation = {}) {
  using namespace detail::lanes;
  static_assert(is_named<Op>, "an exclusive scan with your own operation needs an initial value");
  const T inclusive = warp_inclusive_scan(mask, value, operation);
  if constexpr (!is_named<Op> || !suits<Op, T>()) {
    return inclusive;
  } else if constexpr (std::is_same_v<Op, op::add> && std::is_integral_v<T>) {
    using wrapping = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<wrapping>(inclusive) - static_cast<wrapping>(value));
  } else {
    constexpr T identity = Op::template identity<T>;
    const T earlier = exchange(mask, inclusive, previous(mask));
    return is_first_lane(mask) ? identity : earlier;
  }
}

/// Combines the values of all the mask's lanes, and gives each of them the result.
template <class T, class Op = op::add>
PTXRT_DEVICE_INLINE T warp_reduce(lane_mask mask, T value, Op operation = {}) {
  using namespace detail::lanes;
  if constexpr (has_redux && is_named<Op> && suits<Op, T>() && std::is_integral_v<T> &&
                sizeof(T) <= 4) {
    return redux<Op>(mask, value);
  } else {
    if (mask != full_mask) {
      return exchange(mask, scan_any_mask(mask, value, operation), last_lane(mask));
    }
    // Distances rise, so that each step joins two neighbouring runs of lanes.
#pragma unroll
    for (uint32_t step = 0; step < 5; ++step) {
      const T other = exchange<shuffle_mode::butterfly>(full_mask, value, 1U << step);
      const bool other_is_earlier = !is_named<Op> && (lane_id() >> step & 1) != 0;
      const T earlier = other_is_earlier ? other : value;
      const T later = other_is_earlier ? value : other;
      value = combine(operation, earlier, later);
    }
    return value;
  }
}

} // namespace ptxrt

#endif
