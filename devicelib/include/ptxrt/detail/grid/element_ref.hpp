// `ptxrt::element_ref`: what a grid gives for a whole element.
#pragma once

#include <ptxrt/detail/grid/layout.hpp>

namespace ptxrt {

/// All the properties of one element of a grid, which is read-only if `Element` is const. Assigning
/// to it assigns the properties, from a value or from an element in any layout. It stays valid as
/// long as the storage does.
template <class Element, class Layout> class element_ref {
public:
  using value_type = std::remove_const_t<Element>;
  using storage_type = Layout::template storage<value_type>;

  /// `count` is the storage's size in elements. `Storage` is deduced, so that no braced list of
  /// properties can be taken for these arguments.
  template <class Storage>
  PTXRT_HOST_DEVICE constexpr element_ref(const Storage &storage, uint64_t id, uint64_t count)
      : storage_(storage), id_(id), count_(count) {}
  constexpr element_ref(const element_ref &) = default;
  template <class Mutable>
    requires std::is_same_v<const Mutable, Element>
  // NOLINTNEXTLINE(*-explicit-constructor): it gains const as a reference does
  PTXRT_HOST_DEVICE constexpr element_ref(const element_ref<Mutable, Layout> &other)
      : element_ref(other.storage_, other.id_, other.count_) {}

  /// A reference to the property, or an `array_ref` if that is an array.
  template <size_t Which> PTXRT_HOST_DEVICE constexpr decltype(auto) get() const {
    using plain = value_type::template property_type<Which>;
    using property = std::conditional_t<std::is_const_v<Element>, const plain, plain>;
    std::remove_all_extents_t<property> *const first = storage_.template address<Which>(id_);
    if constexpr (std::is_array_v<property>) {
      return array_ref<property>(first, storage_type::component_stride(count_));
    } else {
      return *first;
    }
  }

  PTXRT_HOST_DEVICE constexpr value_type value() const {
    value_type result = {};
    copy(result, *this, all_properties());
    return result;
  }
  // NOLINTNEXTLINE(*-explicit-constructor): it stands for a value
  PTXRT_HOST_DEVICE constexpr operator value_type() const { return value(); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each property is assigned to itself
  PTXRT_HOST_DEVICE constexpr element_ref &operator=(const element_ref &from) {
    return assign(from);
  }
  template <class OtherElement, class OtherLayout>
  PTXRT_HOST_DEVICE constexpr element_ref &
  operator=(const element_ref<OtherElement, OtherLayout> &from) {
    return assign(from);
  }
  PTXRT_HOST_DEVICE constexpr element_ref &operator=(const value_type &from) {
    return store(from, all_properties());
  }

  /// Assigns the properties `Which...`, or all of them if none is named.
  template <size_t... Which, class OtherElement, class OtherLayout>
  PTXRT_HOST_DEVICE constexpr element_ref &
  assign(const element_ref<OtherElement, OtherLayout> &from) {
    if constexpr (sizeof...(Which) == 0) {
      constexpr bool same = std::is_same_v<value_type, std::remove_const_t<OtherElement>>;
      static_assert(same, "the two grids have different properties; name those to copy: set<0, 2>");
      return store(from, std::conditional_t<same, all_properties, std::index_sequence<>>());
    } else {
      constexpr bool same = (std::is_same_v<typename value_type::template property_type<Which>,
                                            typename OtherElement::template property_type<Which>> &&
                             ...);
      static_assert(same, "a property that is copied must have the same type in both grids");
      return store(
          from, std::conditional_t<same, std::index_sequence<Which...>, std::index_sequence<>>());
    }
  }

private:
  template <class, class> friend class element_ref;

  using all_properties = std::make_index_sequence<value_type::property_count>;

  template <class To, class From, size_t... Which>
  static PTXRT_HOST_DEVICE constexpr void
  copy([[maybe_unused]] To &to, [[maybe_unused]] const From &from, std::index_sequence<Which...>) {
    (detail::assign_property<typename value_type::template property_type<Which>>(
         to.template get<Which>(), from.template get<Which>()),
     ...);
  }

  template <class From, class Properties>
  PTXRT_HOST_DEVICE constexpr element_ref &store(const From &from, Properties properties) {
    static_assert(!std::is_const_v<Element>, "the elements of a const view cannot be assigned");
    if constexpr (!std::is_const_v<Element>) {
      copy(*this, from, properties);
    }
    return *this;
  }

  storage_type storage_;
  uint64_t id_;
  uint64_t count_;
};

} // namespace ptxrt
