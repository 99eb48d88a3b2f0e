// A view of a multidimensional grid, whose memory layout and element order are template parameters.
#pragma once

#include <ptxrt/detail/grid/bounds.hpp>
#include <ptxrt/detail/grid/element_ref.hpp>
#include <ptxrt/launch_for.hpp>
#include <ptxrt/linearizer.hpp>

namespace ptxrt {

/// A grid in storage that something else owns. Pass it to a kernel by value. Assigning a view
/// rebinds it, and copies no element; the elements of a const view are read-only.
///
/// An `Index` is a `key<Rank>`, a braced list of its axes, or an integer: a linear id into the
/// storage. The last parameter of an accessor serves PTXRT_CHECK_BOUNDS, and is never given.
template <size_t Rank, class Element, class Layout = array_of_structs,
          class Linearizer = first_axis_fastest>
class grid_view {
  static_assert(is_aggregate_element<Element>,
                "a grid's element is a list of properties, such as aggregate<float>");
  static_assert(linearizer<Linearizer, Rank>,
                "a linearizer needs a class mapping<Rank> with storage_size() and linear_id(key)");

  using site = detail::call_site;

public:
  static constexpr size_t rank = Rank;
  using value_type = std::conditional_t<is_aggregate_element<Element>, Element, aggregate<Element>>;
  using key_type = key<Rank>;
  using layout_type = Layout;
  using linearizer_type = Linearizer;
  using reference = element_ref<value_type, Layout>;
  using const_reference = element_ref<const value_type, Layout>;

private:
  using storage_type = reference::storage_type;
  using mapping_type = std::conditional_t<linearizer<Linearizer, Rank>, Linearizer,
                                          first_axis_fastest>::template mapping<Rank>;
  using strides_type = detail::byte_strides<Linearizer, Rank, storage_type::unit>;
  template <size_t Which> using scalar = detail::property_scalar<value_type, Which>;

public:
  /// A view of nothing.
  constexpr grid_view() = default;

  /// `start` holds `storage_bytes(shape)`, and is aligned for the element. The shape must fit.
  template <class Bytes>
  PTXRT_HOST_DEVICE constexpr grid_view(Bytes *start, const key_type &shape, site caller = site())
      : shape_(shape), mapping_(shape), strides_(shape),
        storage_(const_cast<std::remove_const_t<Bytes> *>(start), mapping_.storage_size()) {
    static_assert(!std::is_const_v<Bytes>,
                  "a view's storage cannot be const; to forbid writes, make the view const");
    detail::check_shape(fits(shape), shape, max_size(), caller);
  }

  /// The most keys that a shape may have. It leaves the count of bytes room for padding.
  static PTXRT_HOST_DEVICE constexpr uint64_t max_size() {
    constexpr uint64_t addressable = uint64_t{1} << 48;
    if constexpr (requires { Linearizer::max_storage_size; }) {
      return detail::smaller(addressable, uint64_t{Linearizer::max_storage_size});
    } else {
      return addressable;
    }
  }

  /// Whether no axis is negative, and there are at most `max_size()` keys.
  static PTXRT_HOST_DEVICE constexpr bool fits(const key_type &shape) {
    uint64_t keys = 1;
    bool is_negative = false;
    for (size_t axis = 0; axis < Rank; ++axis) {
      is_negative |= shape[axis] < 0;
      keys = detail::saturating_product(keys, static_cast<uint64_t>(shape[axis]));
    }
    return !is_negative && keys <= max_size();
  }

  static PTXRT_HOST_DEVICE constexpr uint64_t storage_bytes(const key_type &shape) {
    return storage_type::bytes(mapping_type(shape).storage_size());
  }

  PTXRT_HOST_DEVICE constexpr key_type shape() const { return shape_; }
  /// The count of keys.
  PTXRT_HOST_DEVICE constexpr uint64_t size() const { return shape_.volume(); }
  /// The count of linear ids, which includes the linearizer's padding.
  PTXRT_HOST_DEVICE constexpr uint64_t storage_size() const { return mapping_.storage_size(); }
  PTXRT_HOST_DEVICE constexpr uint64_t storage_bytes() const {
    return storage_type::bytes(storage_size());
  }

  PTXRT_HOST_DEVICE constexpr bool contains(const key_type &position) const {
    bool is_inside = true;
    for (size_t axis = 0; axis < Rank; ++axis) {
      is_inside &= static_cast<uint64_t>(position[axis]) < static_cast<uint64_t>(shape_[axis]);
    }
    return is_inside;
  }

  template <class Index = key_type>
  PTXRT_HOST_DEVICE constexpr uint64_t linear_id(const Index &index, site caller = site()) const {
    if constexpr (detail::integer<Index>) {
      detail::check_linear_id(static_cast<uint64_t>(index), storage_size(), caller);
      return static_cast<uint64_t>(index);
    } else if constexpr (std::is_same_v<Index, key_type>) {
      detail::check_key(contains(index), index, shape_, caller);
      return mapping_.linear_id(index);
    } else {
      static_assert(std::is_same_v<Index, key_type>,
                    "an index must be a key of the grid's own rank, or an integer linear id");
      return 0;
    }
  }

  template <class Index = key_type>
  PTXRT_HOST_DEVICE constexpr reference element(const Index &index, site caller = site()) {
    return locate<reference>(index, caller);
  }
  template <class Index = key_type>
  PTXRT_HOST_DEVICE constexpr const_reference element(const Index &index,
                                                      site caller = site()) const {
    return locate<const_reference>(index, caller);
  }

  /// A reference to property `Which`, or an `array_ref` if that is an array.
  template <size_t Which, class Index = key_type>
  PTXRT_HOST_DEVICE constexpr decltype(auto) get(const Index &index, site caller = site()) {
    using checked = detail::property_number<Which, value_type::property_count>;
    return element(index, caller).template get<checked::value>();
  }
  template <size_t Which, class Index = key_type>
  PTXRT_HOST_DEVICE constexpr decltype(auto) get(const Index &index, site caller = site()) const {
    using checked = detail::property_number<Which, value_type::property_count>;
    return element(index, caller).template get<checked::value>();
  }

  template <class Index = key_type>
  PTXRT_HOST_DEVICE constexpr void set(const Index &index, const value_type &value,
                                       site caller = site()) {
    element(index, caller) = value;
  }

  /// Copies the properties `Which...`, or all of them, from a view of any rank, layout and
  /// linearizer.
  template <size_t... Which, class Other, class Index = key_type,
            class OtherIndex = Other::key_type>
  PTXRT_HOST_DEVICE constexpr void set(const Index &index, const Other &other,
                                       const OtherIndex &other_index, site caller = site()) {
    element(index, caller).template assign<Which...>(other.element(other_index, caller));
  }

  /// Property `Which` at linear id 0, or null without storage. The next id's is `stride<Which>()`
  /// bytes on.
  template <size_t Which> PTXRT_HOST_DEVICE constexpr scalar<Which> *data() {
    return storage() == nullptr ? nullptr : storage_.template address<Which>(0);
  }
  template <size_t Which> PTXRT_HOST_DEVICE constexpr const scalar<Which> *data() const {
    return storage() == nullptr ? nullptr : storage_.template address<Which>(0);
  }
  template <size_t Which> static PTXRT_HOST_DEVICE constexpr size_t stride() {
    return storage_type::template element_stride<Which>();
  }

  PTXRT_HOST_DEVICE constexpr void *storage() { return storage_.start(); }
  PTXRT_HOST_DEVICE constexpr const void *storage() const { return storage_.start(); }

  /// Lets generic code take a view or an owning grid.
  PTXRT_HOST_DEVICE constexpr grid_view &view() { return *this; }
  PTXRT_HOST_DEVICE constexpr const grid_view &view() const { return *this; }

  /// As `ptxrt::launch_for`, with each warp along the axis that is fastest in this storage.
  static PTXRT_HOST_DEVICE constexpr box_launch<Rank>
  launch_for(const key_type &first, const key_type &last, uint32_t threads_per_block = 256) {
    const mapping_type sample(key_type::filled(2));
    const bool last_is_faster =
        sample.linear_id(key_type().moved(Rank - 1, 1)) < sample.linear_id(key_type().moved(0, 1));
    return {first, last, threads_per_block, last_is_faster ? warp_axis::last : warp_axis::first};
  }

  /// A launch over the whole grid.
  PTXRT_HOST_DEVICE constexpr box_launch<Rank>
  launch_for_all(uint32_t threads_per_block = 256) const {
    return launch_for(key_type(), shape_ - 1, threads_per_block);
  }

private:
  template <class Reference, class Index>
  PTXRT_HOST_DEVICE constexpr Reference locate(const Index &index, site caller) const {
    [[maybe_unused]] const uint64_t id = linear_id(index, caller);
    if constexpr (strides_type::exist && std::is_same_v<Index, key_type>) {
      return {storage_.skip(strides_.offset(index)), 0, storage_size()};
    } else {
      return {storage_, id, storage_size()};
    }
  }

  key_type shape_;
  mapping_type mapping_ = mapping_type(key_type());
  strides_type strides_ = strides_type(key_type());
  storage_type storage_;
};

namespace detail {
template <class T> struct is_plain_grid_view : std::false_type {};
template <size_t Rank, class... Parts>
struct is_plain_grid_view<grid_view<Rank, Parts...>> : std::true_type {};
} // namespace detail

template <class T> struct is_grid_view : detail::is_plain_grid_view<std::remove_cvref_t<T>> {};
template <class T> inline constexpr bool is_grid_view_v = is_grid_view<T>::value;

} // namespace ptxrt
