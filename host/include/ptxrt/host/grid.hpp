// `grid`: a multidimensional array with a copy on the host and a copy on the device.
#pragma once

#include <ptxrt/grid_view.hpp>
#include <ptxrt/host/buffer.hpp>
#include <ptxrt/host/error.hpp>
#include <ptxrt/std_support.hpp>

namespace ptxrt {

/// Both copies start as zeros, and only `copy_to_device` and `copy_to_host` synchronise them. A
/// kernel receives a grid as its `view()`.
template <size_t Rank, class Element, class Layout = array_of_structs,
          class Linearizer = first_axis_fastest>
class grid {
public:
  using view_type = grid_view<Rank, Element, Layout, Linearizer>;
  using value_type = view_type::value_type;
  static constexpr size_t rank = Rank;

  grid(const device &owner, const key<Rank> &shape)
      : memory_(owner, checked_bytes(shape), 1, "a grid of shape " + to_string(shape)),
        host_((memory_.size() + sizeof(chunk) - 1) / sizeof(chunk)), shape_(shape) {}

  grid(grid &&) noexcept = default;
  grid &operator=(grid &&) noexcept = default;

  key<Rank> shape() const { return shape_; }

  /// The device's copy, for a kernel. The host cannot read through it.
  view_type view() const { return {reinterpret_cast<void *>(memory_.address()), shape_}; }
  /// The host's copy.
  view_type host() { return {static_cast<void *>(host_.data()), shape_}; }

  /// These wait for earlier kernels, as a buffer's copies do.
  void copy_to_device() { memory_.write(host_bytes(), 0); }
  void copy_to_host() { memory_.read(host_bytes(), 0); }

  const detail::device_memory &memory() const { return memory_; }

private:
  struct alignas(value_type) chunk {
    std::byte bytes[alignof(value_type)];
  };

  static size_t checked_bytes(const key<Rank> &shape) {
    if (!view_type::fits(shape)) {
      throw error(PTXRT_ERROR_USAGE,
                  formatted("cannot make a grid of shape {}: no axis may be negative, and its "
                            "linearizer takes at most {} elements",
                            shape, view_type::max_size()));
    }
    return view_type::storage_bytes(shape);
  }

  std::span<std::byte> host_bytes() {
    return std::as_writable_bytes(std::span(host_)).first(memory_.size());
  }

  detail::device_memory memory_;
  std::vector<chunk> host_;
  key<Rank> shape_;
};

} // namespace ptxrt
