// How a grid's elements lie in its storage. For `aggregate<float, int[2]>`:
//
//   array_of_structs:  | f i0 i1 | f i0 i1 | f i0 i1 |
//   struct_of_arrays:  | f f f | padding | i0 i0 i0 | i1 i1 i1 |
#pragma once

#include <ptxrt/detail/grid/array_ref.hpp>

namespace ptxrt {

namespace detail {

template <class Element, size_t Which>
using property_scalar = std::remove_all_extents_t<typename Element::template property_type<Which>>;

template <class Property> PTXRT_HOST_DEVICE constexpr auto *first_scalar(Property &property) {
  if constexpr (std::is_array_v<Property>) {
    return first_scalar(property[0]);
  } else {
    return &property;
  }
}

PTXRT_HOST_DEVICE constexpr uint64_t lowest_bit_of(uint64_t bits) { return bits & (0 - bits); }

/// `first + bytes / Unit`, with no division.
template <uint64_t Unit, class T> PTXRT_HOST_DEVICE constexpr T *skip(T *first, uint64_t bytes) {
  if (__builtin_is_constant_evaluated()) {
    return first + bytes / Unit;
  }
#ifdef __CUDA_ARCH__
  // This second use keeps LLVM from adding each term of the offset to each array's address.
  __builtin_assume(static_cast<int64_t>(bytes) >= 0);
#endif
  return reinterpret_cast<T *>(reinterpret_cast<char *>(first) + bytes * (sizeof(T) / Unit));
}

} // namespace detail

/// Each element's properties lie together.
struct array_of_structs {
  template <class Element> class storage {
  public:
    constexpr storage() = default;
    PTXRT_HOST_DEVICE constexpr storage(Element *start, uint64_t /*count*/) : elements_(start) {}
    PTXRT_HOST_DEVICE storage(void *start, uint64_t /*count*/)
        : elements_(static_cast<Element *>(start)) {}

    static PTXRT_HOST_DEVICE constexpr uint64_t bytes(uint64_t count) {
      return count * sizeof(Element);
    }
    template <size_t Which> static PTXRT_HOST_DEVICE constexpr size_t element_stride() {
      return sizeof(Element);
    }
    static PTXRT_HOST_DEVICE constexpr uint64_t component_stride(uint64_t /*count*/) { return 1; }

    /// A common divisor of every property's stride in bytes.
    static constexpr uint64_t unit = sizeof(Element);

    /// The storage without its first `bytes / unit` elements.
    PTXRT_HOST_DEVICE constexpr storage skip(uint64_t bytes) const {
      return {detail::skip<unit>(elements_, bytes), 0};
    }

    PTXRT_HOST_DEVICE constexpr void *start() const { return elements_; }
    template <size_t Which>
    PTXRT_HOST_DEVICE constexpr detail::property_scalar<Element, Which> *
    address(uint64_t id) const {
      return detail::first_scalar(elements_[id].template get<Which>());
    }

  private:
    Element *elements_ = nullptr;
  };
};

/// Each property, and each component of an array property, is an array of its own, so that the
/// accesses of a warp coalesce.
struct struct_of_arrays {
  /// Each property starts a multiple of this many bytes into the storage: a GPU's cache line.
  static constexpr uint64_t property_alignment = 128;

  template <class Element, class = std::make_index_sequence<Element::property_count>> class storage;

  template <class Element, size_t... Each> class storage<Element, std::index_sequence<Each...>> {
    static_assert(alignof(Element) <= property_alignment, "a property is aligned past 128 bytes");

  public:
    constexpr storage() = default;
    PTXRT_HOST_DEVICE storage(void *start, uint64_t count) {
      uint64_t offset = 0;
      ((arrays_.template get<Each>() = reinterpret_cast<detail::property_scalar<Element, Each> *>(
            static_cast<char *>(start) + padded(offset)),
        offset = end_of<Each>(offset, count)),
       ...);
    }

    static PTXRT_HOST_DEVICE constexpr uint64_t bytes(uint64_t count) {
      uint64_t offset = 0;
      ((offset = end_of<Each>(offset, count)), ...);
      return offset;
    }
    template <size_t Which> static PTXRT_HOST_DEVICE constexpr size_t element_stride() {
      return sizeof(detail::property_scalar<Element, Which>);
    }
    static PTXRT_HOST_DEVICE constexpr uint64_t component_stride(uint64_t count) { return count; }

    static constexpr uint64_t unit =
        detail::lowest_bit_of((sizeof(detail::property_scalar<Element, Each>) | ...));

    PTXRT_HOST_DEVICE constexpr storage skip(uint64_t bytes) const {
      storage rest;
      rest.arrays_ = {detail::skip<unit>(arrays_.template get<Each>(), bytes)...};
      return rest;
    }

    PTXRT_HOST_DEVICE constexpr void *start() const { return arrays_.template get<0>(); }
    template <size_t Which>
    PTXRT_HOST_DEVICE constexpr detail::property_scalar<Element, Which> *
    address(uint64_t id) const {
      return arrays_.template get<Which>() + id;
    }

  private:
    static PTXRT_HOST_DEVICE constexpr uint64_t padded(uint64_t offset) {
      return (offset + property_alignment - 1) / property_alignment * property_alignment;
    }
    template <size_t Which>
    static PTXRT_HOST_DEVICE constexpr uint64_t end_of(uint64_t previous_end, uint64_t count) {
      return padded(previous_end) + count * sizeof(typename Element::template property_type<Which>);
    }

    aggregate<detail::property_scalar<Element, Each> *...> arrays_ = {};
  };
};

} // namespace ptxrt
