// `ptxrt::key`: an index into a grid of any rank.
#pragma once

#include <ptxrt/dim3.hpp>

namespace ptxrt {
namespace detail {

/// Up to three axes have names, which also lets `auto [x, y] = position` work.
template <size_t Rank> struct key_axes {
  int64_t axes[Rank] = {};
};
template <> struct key_axes<1> {
  int64_t x = 0;
};
template <> struct key_axes<2> {
  int64_t x = 0;
  int64_t y = 0;
};
template <> struct key_axes<3> {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = 0;
};

template <size_t Rank, class Key> PTXRT_HOST_DEVICE constexpr auto &axis_of(Key &key, size_t axis) {
  if constexpr (Rank > 3) {
    return key.axes[axis];
  } else if constexpr (Rank == 3) {
    return axis == 0 ? key.x : axis == 1 ? key.y : key.z;
  } else if constexpr (Rank == 2) {
    return axis == 0 ? key.x : key.y;
  } else {
    return key.x;
  }
}

} // namespace detail

/// A signed position in a grid, a step between two positions, or a grid's shape.
template <size_t Rank> struct key : detail::key_axes<Rank == 0 ? 1 : Rank> {
  static_assert(Rank > 0, "a key needs at least one axis");
  static constexpr size_t rank = Rank;

  /// All zeros.
  constexpr key() = default;

  template <detail::integer... Axes>
  PTXRT_HOST_DEVICE constexpr key(Axes... values) { // NOLINT(*-explicit-constructor): for {x, y}
    static_assert(sizeof...(Axes) == Rank, "a key needs one value for each axis of its rank");
    size_t axis = 0;
    (((*this)[axis++] = static_cast<int64_t>(values)), ...);
  }

  /// The first `Rank` axes of `extent`.
  PTXRT_HOST_DEVICE explicit constexpr key(const dim3 &extent)
    requires(Rank <= 3)
  {
    for (size_t axis = 0; axis < Rank; ++axis) {
      (*this)[axis] = extent[axis];
    }
  }

  /// `value` on every axis.
  static PTXRT_HOST_DEVICE constexpr key filled(int64_t value) {
    key result;
    for (size_t axis = 0; axis < Rank; ++axis) {
      result[axis] = value;
    }
    return result;
  }

  PTXRT_HOST_DEVICE constexpr int64_t operator[](size_t axis) const {
    return detail::axis_of<Rank>(*this, axis);
  }
  PTXRT_HOST_DEVICE constexpr int64_t &operator[](size_t axis) {
    return detail::axis_of<Rank>(*this, axis);
  }

  /// The key that lies `steps` further along `axis`.
  PTXRT_HOST_DEVICE constexpr key moved(size_t axis, int64_t steps) const {
    // Indexing by `axis` would put the key in local memory unless it were a constant.
    key result = *this;
    for (size_t each = 0; each < Rank; ++each) {
      result[each] += each == axis ? steps : 0;
    }
    return result;
  }

  /// The product of the axes, which counts the keys of a shape.
  PTXRT_HOST_DEVICE constexpr uint64_t volume() const {
    uint64_t product = 1;
    for (size_t axis = 0; axis < Rank; ++axis) {
      product *= static_cast<uint64_t>((*this)[axis]);
    }
    return product;
  }

  PTXRT_HOST_DEVICE constexpr key &operator+=(const key &step) {
    for (size_t axis = 0; axis < Rank; ++axis) {
      (*this)[axis] += step[axis];
    }
    return *this;
  }
  PTXRT_HOST_DEVICE constexpr key &operator-=(const key &step) { return *this += -step; }
  PTXRT_HOST_DEVICE constexpr key operator+(const key &step) const { return key(*this) += step; }
  PTXRT_HOST_DEVICE constexpr key operator-(const key &step) const { return key(*this) -= step; }
  PTXRT_HOST_DEVICE constexpr key operator-() const { return *this * -1; }

  // As with `dim3`, a scalar applies to every axis.

  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key &operator+=(Scalar steps) {
    return *this += filled(static_cast<int64_t>(steps));
  }
  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key &operator-=(Scalar steps) {
    return *this -= filled(static_cast<int64_t>(steps));
  }
  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key &operator*=(Scalar factor) {
    for (size_t axis = 0; axis < Rank; ++axis) {
      (*this)[axis] *= static_cast<int64_t>(factor);
    }
    return *this;
  }
  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key operator+(Scalar steps) const {
    return key(*this) += steps;
  }
  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key operator-(Scalar steps) const {
    return key(*this) -= steps;
  }
  template <detail::integer Scalar> PTXRT_HOST_DEVICE constexpr key operator*(Scalar factor) const {
    return key(*this) *= factor;
  }
  template <detail::integer Scalar>
  friend PTXRT_HOST_DEVICE constexpr key operator*(Scalar factor, const key &position) {
    return position * factor;
  }

  friend PTXRT_HOST_DEVICE constexpr bool operator==(const key &a, const key &b) {
    bool same = true;
    for (size_t axis = 0; axis < Rank; ++axis) {
      same &= a[axis] == b[axis];
    }
    return same;
  }
};

template <detail::integer... Axes> key(Axes...) -> key<sizeof...(Axes)>;

} // namespace ptxrt
