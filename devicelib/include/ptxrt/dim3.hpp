// `ptxrt::dim3`: CUDA's `dim3` with arithmetic, for the host and the device, and with no CUDA SDK.
#pragma once

#include <ptxrt/detail/integer.hpp>

namespace ptxrt {

struct dim3;

namespace detail {

/// CUDA's `dim3`, `uint3`, or an index variable such as `threadIdx`. Their members identify them,
/// so that no SDK is needed and nothing is declared in the global namespace.
template <class T>
concept cuda_triple = !std::is_same_v<std::remove_cv_t<T>, dim3> && requires(const T &triple) {
  requires std::is_same_v<decltype(+triple.x), unsigned>;
  requires std::is_same_v<decltype(+triple.y), unsigned>;
  requires std::is_same_v<decltype(+triple.z), unsigned>;
  requires !requires { triple.w; };
};

/// A variable, so that a compiler's error does not list each alternative of the concept.
template <class T>
inline constexpr bool is_dim3_or_integer = std::is_same_v<T, dim3> || cuda_triple<T> || integer<T>;
template <class T>
concept dim3_or_integer = is_dim3_or_integer<T>;

/// A value too large for an axis saturates, so that the launch fails and is not just smaller.
template <integer T> PTXRT_HOST_DEVICE constexpr uint32_t to_axis(T value) {
  const bool fits = sizeof(T) <= sizeof(uint32_t) || static_cast<uint64_t>(value) <= UINT32_MAX;
  return fits ? static_cast<uint32_t>(value) : UINT32_MAX;
}

} // namespace detail

/// The extent of a grid or a block, or an index into one. It has the layout of CUDA's `dim3`.
struct dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  // NOLINTBEGIN(*-explicit-constructor): it converts as CUDA's does
  constexpr dim3() = default;

  template <detail::integer AlongX, detail::integer AlongY = uint32_t,
            detail::integer AlongZ = uint32_t>
  PTXRT_HOST_DEVICE constexpr dim3(AlongX along_x, AlongY along_y = 1, AlongZ along_z = 1)
      : x(detail::to_axis(along_x)), y(detail::to_axis(along_y)), z(detail::to_axis(along_z)) {}

  template <detail::cuda_triple Triple>
  PTXRT_HOST_DEVICE constexpr dim3(const Triple &axes) : x(axes.x), y(axes.y), z(axes.z) {}

  template <detail::cuda_triple Triple> PTXRT_HOST_DEVICE constexpr operator Triple() const {
    return {x, y, z};
  }
  // NOLINTEND(*-explicit-constructor)

  static PTXRT_HOST_DEVICE constexpr dim3 zero() { return {0, 0, 0}; }
  static PTXRT_HOST_DEVICE constexpr dim3 point() { return {}; }
  static PTXRT_HOST_DEVICE constexpr dim3 line(detail::integer auto n) { return {n}; }
  static PTXRT_HOST_DEVICE constexpr dim3 square(detail::integer auto n) { return {n, n}; }
  static PTXRT_HOST_DEVICE constexpr dim3 cube(detail::integer auto n) { return {n, n, n}; }

  PTXRT_HOST_DEVICE constexpr uint64_t volume() const { return uint64_t{x} * y * z; }

  /// The count of axes above 1.
  PTXRT_HOST_DEVICE constexpr int dimensionality() const {
    return (x > 1 ? 1 : 0) + (y > 1 ? 1 : 0) + (z > 1 ? 1 : 0);
  }

  PTXRT_HOST_DEVICE constexpr uint32_t operator[](size_t axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  PTXRT_HOST_DEVICE constexpr uint32_t &operator[](size_t axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  /// The same as `ptxrt::divides`.
  template <detail::dim3_or_integer Left = dim3, detail::dim3_or_integer Right = dim3>
  static PTXRT_HOST_DEVICE constexpr bool divides(const Left &a, const Right &b);

  friend PTXRT_HOST_DEVICE constexpr bool operator==(const dim3 &a, const dim3 &b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  template <detail::integer Scalar>
  bool operator==(Scalar) const = delete; // compare with dim3::line(n) or dim3::cube(n)
};

namespace detail {

template <class Left, class Right>
concept either_is_dim3 = std::is_same_v<Left, dim3> || std::is_same_v<Right, dim3>;

template <class Left, class Right>
concept either_has_axes = !integer<Left> || !integer<Right>;

/// A scalar serves every axis, and keeps its width.
template <class T> PTXRT_HOST_DEVICE constexpr auto operand(const T &value, size_t axis) {
  if constexpr (!integer<T>) {
    return dim3(value)[axis];
  } else if constexpr (sizeof(T) > sizeof(uint32_t)) {
    return static_cast<uint64_t>(value);
  } else {
    return static_cast<uint32_t>(value);
  }
}

/// The arithmetic is unsigned, and in the width of the wider operand.
template <class Left, class Right, class Operation>
PTXRT_HOST_DEVICE constexpr dim3 by_axis(const Left &a, const Right &b, Operation operation) {
  using number = decltype(operand(a, 0) + operand(b, 0));
  const auto along = [&](size_t axis) {
    return operation(number{operand(a, axis)}, number{operand(b, axis)});
  };
  return {along(0), along(1), along(2)};
}

} // namespace detail

// Sums, differences and products wrap around. Any other result saturates, as in the constructor.

template <detail::dim3_or_integer Left, detail::dim3_or_integer Right>
  requires detail::either_is_dim3<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 operator+(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return static_cast<uint32_t>(i + j); });
}

template <detail::dim3_or_integer Left, detail::dim3_or_integer Right>
  requires detail::either_is_dim3<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 operator-(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return static_cast<uint32_t>(i - j); });
}

template <detail::dim3_or_integer Left, detail::dim3_or_integer Right>
  requires detail::either_is_dim3<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 operator*(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return static_cast<uint32_t>(i * j); });
}

template <detail::dim3_or_integer Left, detail::dim3_or_integer Right>
  requires detail::either_is_dim3<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 operator/(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return i / j; });
}

template <detail::dim3_or_integer Right = dim3>
PTXRT_HOST_DEVICE constexpr dim3 &operator+=(dim3 &a, const Right &b) {
  return a = a + b;
}

template <detail::dim3_or_integer Right = dim3>
PTXRT_HOST_DEVICE constexpr dim3 &operator-=(dim3 &a, const Right &b) {
  return a = a - b;
}

template <detail::dim3_or_integer Right = dim3>
PTXRT_HOST_DEVICE constexpr dim3 &operator*=(dim3 &a, const Right &b) {
  return a = a * b;
}

template <detail::dim3_or_integer Right = dim3>
PTXRT_HOST_DEVICE constexpr dim3 &operator/=(dim3 &a, const Right &b) {
  return a = a / b;
}

// The default arguments let a braced list stand for a dim3.

template <detail::dim3_or_integer Left = dim3, detail::dim3_or_integer Right = dim3>
  requires detail::either_has_axes<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 min(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return j < i ? j : i; });
}

template <detail::dim3_or_integer Left = dim3, detail::dim3_or_integer Right = dim3>
  requires detail::either_has_axes<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 max(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return i < j ? j : i; });
}

// These win over std::min and std::max, where those are in scope too. They are templates so that
// two integers do not convert.

template <class T>
  requires std::is_same_v<T, dim3>
PTXRT_HOST_DEVICE constexpr dim3 min(const T &a, const T &b) {
  return ptxrt::min<T, T>(a, b);
}

template <class T>
  requires std::is_same_v<T, dim3>
PTXRT_HOST_DEVICE constexpr dim3 max(const T &a, const T &b) {
  return ptxrt::max<T, T>(a, b);
}

/// The blocks of extent `b` that cover `a`.
template <detail::dim3_or_integer Left = dim3, detail::dim3_or_integer Right = dim3>
  requires detail::either_has_axes<Left, Right>
PTXRT_HOST_DEVICE constexpr dim3 ceil_div(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return detail::divide_up(i, j); });
}

/// Whether each axis of `a` divides that of `b`. Zero divides only zero.
template <detail::dim3_or_integer Left = dim3, detail::dim3_or_integer Right = dim3>
  requires detail::either_has_axes<Left, Right>
PTXRT_HOST_DEVICE constexpr bool divides(const Left &a, const Right &b) {
  return detail::by_axis(a, b, [](auto i, auto j) { return i == 0 ? j : j % i; }) == dim3::zero();
}

template <detail::dim3_or_integer Left, detail::dim3_or_integer Right>
PTXRT_HOST_DEVICE constexpr bool dim3::divides(const Left &a, const Right &b) {
  return ptxrt::divides(a, b);
}

} // namespace ptxrt
