// `ptxrt::array_ref`: what a grid gives for a property that is an array.
#pragma once

#include <ptxrt/detail/grid/aggregate.hpp>

namespace ptxrt {

/// An array property of one element. Both layouts hand this out, so that a kernel that compiles
/// with one compiles with the other. Assigning to it assigns the array's values.
template <class Array> class array_ref {
public:
  using scalar_type = std::remove_all_extents_t<Array>;

  /// For range-for loops.
  struct iterator {
    scalar_type *first;
    uint64_t stride;
    size_t index;

    PTXRT_HOST_DEVICE constexpr decltype(auto) operator*() const {
      return array_ref(first, stride)[index];
    }
    PTXRT_HOST_DEVICE constexpr void operator++() { ++index; }
    PTXRT_HOST_DEVICE constexpr bool operator==(const iterator &other) const {
      return index == other.index;
    }
  };

  /// `stride` is the distance between consecutive scalars of the array, counted in scalars.
  PTXRT_HOST_DEVICE constexpr array_ref(scalar_type *first, uint64_t stride)
      : first_(first), stride_(stride) {}
  constexpr array_ref(const array_ref &) = default;

  static PTXRT_HOST_DEVICE constexpr size_t size() { return std::extent_v<Array>; }
  PTXRT_HOST_DEVICE constexpr iterator begin() const { return {first_, stride_, 0}; }
  PTXRT_HOST_DEVICE constexpr iterator end() const { return {first_, stride_, size()}; }

  PTXRT_HOST_DEVICE constexpr decltype(auto) operator[](size_t index) const {
    using row = std::remove_extent_t<Array>;
    if constexpr (std::is_array_v<row>) {
      return array_ref<row>(first_ + index * (sizeof(row) / sizeof(scalar_type)) * stride_,
                            stride_);
    } else {
      return first_[index * stride_];
    }
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each value is assigned to itself
  PTXRT_HOST_DEVICE constexpr array_ref &operator=(const array_ref &from) { return assign(from); }
  PTXRT_HOST_DEVICE constexpr array_ref &operator=(const Array &from) { return assign(from); }
  template <class From>
    requires std::is_same_v<From, const Array>
  PTXRT_HOST_DEVICE constexpr array_ref &operator=(const array_ref<From> &from) {
    return assign(from);
  }

private:
  template <class From> PTXRT_HOST_DEVICE constexpr array_ref &assign(const From &from) {
    detail::assign_property<Array>(*this, from);
    return *this;
  }

  scalar_type *first_;
  uint64_t stride_;
};

} // namespace ptxrt
