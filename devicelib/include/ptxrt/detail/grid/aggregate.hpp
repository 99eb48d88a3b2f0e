// `ptxrt::aggregate`: the element type of a grid.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <type_traits>
#include <utility>

namespace ptxrt {
namespace detail {

/// Assigns a property. An array, or a reference to one, is assigned element by element.
template <class Property, class To, class From>
PTXRT_HOST_DEVICE constexpr void assign_property(To &&to, const From &from) {
  if constexpr (std::is_array_v<Property>) {
    for (size_t index = 0; index < std::extent_v<Property>; ++index) {
      assign_property<std::remove_extent_t<Property>>(to[index], from[index]);
    }
  } else {
    to = from;
  }
}

template <size_t Which, class Property> struct property_slot {
  using type = Property;
  Property value;
};

template <size_t Which, class Property>
PTXRT_HOST_DEVICE property_slot<Which, Property> slot_of(const property_slot<Which, Property> *);

/// Side by side as bases, the properties are padded just as the members of a struct are.
template <class Indices, class... Properties> struct property_slots;
template <size_t... Which, class... Properties>
struct property_slots<std::index_sequence<Which...>, Properties...>
    : property_slot<Which, Properties>... {
  constexpr property_slots() = default;
  PTXRT_HOST_DEVICE explicit constexpr property_slots(const Properties &...values)
      : property_slot<Which, Properties>()... {
    (assign_property<Properties>(this->property_slot<Which, Properties>::value, values), ...);
  }
};

/// Falls back to the first property, so that a wrong number causes one error and no more.
template <size_t Which, size_t Count> struct property_number {
  static_assert(Which < Count, "the element has no property with this number; they count from 0");
  static constexpr size_t value = Which < Count ? Which : 0;
};

} // namespace detail

/// A grid's element: a list of properties, such as `aggregate<float, float[3], int>`. It is laid
/// out like a struct with those members, and `aggregate<...>{}` is all zeros.
template <class... Properties>
class aggregate : detail::property_slots<std::index_sequence_for<Properties...>, Properties...> {
  static_assert(sizeof...(Properties) > 0, "an element needs at least one property");
  static_assert((std::is_trivially_copyable_v<Properties> && ...),
                "a property must be trivially copyable");

  using slots = detail::property_slots<std::index_sequence_for<Properties...>, Properties...>;
  // To clang, `std::declval` is a host function, which a `__constant__` variable's type cannot use.
  template <size_t Which>
  using slot =
      decltype(detail::slot_of<detail::property_number<Which, sizeof...(Properties)>::value>(
          static_cast<slots *>(nullptr)));

public:
  static constexpr size_t property_count = sizeof...(Properties);
  template <size_t Which> using property_type = slot<Which>::type;

  constexpr aggregate() = default;
  // NOLINTNEXTLINE(*-explicit-constructor): for {1.5f, {1, 2, 3}, 4}
  PTXRT_HOST_DEVICE constexpr aggregate(const Properties &...values) : slots(values...) {}

  template <size_t Which> PTXRT_HOST_DEVICE constexpr property_type<Which> &get() {
    return static_cast<slot<Which> &>(*this).value;
  }
  template <size_t Which> PTXRT_HOST_DEVICE constexpr const property_type<Which> &get() const {
    return static_cast<const slot<Which> &>(*this).value;
  }
};

template <class T> inline constexpr bool is_aggregate_element = false;
template <class... Properties>
inline constexpr bool is_aggregate_element<aggregate<Properties...>> = true;

} // namespace ptxrt
