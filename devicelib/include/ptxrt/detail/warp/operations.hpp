// The operations that warp reductions and scans know by name. Each is commutative, and has an
// identity for every type that it takes.
#pragma once

#include <ptxrt/detail/ptx.hpp>

#include <limits>
#include <type_traits>

#if PTXRT_CUDA

namespace ptxrt::detail::operations {

struct named {};

// Variables, because nvcc's device code cannot call the functions of `numeric_limits`.
template <class T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();
template <class T>
inline constexpr T lowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();

} // namespace ptxrt::detail::operations

namespace ptxrt::op {

/// Integers wrap around, signed ones too.
struct add : detail::operations::named {
  template <class T>
  static constexpr bool takes = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
  template <class T> static constexpr T identity = 0;

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) {
      using wrapping = std::make_unsigned_t<T>;
      return static_cast<T>(static_cast<wrapping>(a) + static_cast<wrapping>(b));
    } else {
      return a + b;
    }
  }
};

/// As in `fmin`, a NaN is ignored unless both values are NaN.
struct min : detail::operations::named {
  template <class T> static constexpr bool takes = std::is_arithmetic_v<T>;
  template <class T> static constexpr T identity = detail::operations::highest<T>;

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    if constexpr (std::is_floating_point_v<T>) {
      return detail::ptx::min(a, b);
    } else {
      return b < a ? b : a;
    }
  }
};

/// As in `fmax`, a NaN is ignored unless both values are NaN.
struct max : detail::operations::named {
  template <class T> static constexpr bool takes = std::is_arithmetic_v<T>;
  template <class T> static constexpr T identity = detail::operations::lowest<T>;

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    if constexpr (std::is_floating_point_v<T>) {
      return detail::ptx::max(a, b);
    } else {
      return a < b ? b : a;
    }
  }
};

struct bit_and : detail::operations::named {
  template <class T> static constexpr bool takes = std::is_integral_v<T>;
  template <class T> static constexpr T identity = static_cast<T>(-1);

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a & b);
  }
};

struct bit_or : detail::operations::named {
  template <class T> static constexpr bool takes = std::is_integral_v<T>;
  template <class T> static constexpr T identity = 0;

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a | b);
  }
};

struct bit_xor : detail::operations::named {
  template <class T> static constexpr bool takes = std::is_integral_v<T>;
  template <class T> static constexpr T identity = 0;

  template <class T> PTXRT_DEVICE_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a ^ b);
  }
};

} // namespace ptxrt::op

#endif
