// `buffer<T>`: an array in a device's memory.
#pragma once

#include <initializer_list>
#include <ptxrt/host/device.hpp>
#include <ranges>
#include <span>
#include <vector>

namespace ptxrt {
namespace detail {

/// Untyped device memory. It keeps its device open.
class PTXRT_API device_memory {
public:
  /// Zeroed. `purpose` goes into the error if there is no room.
  device_memory(const device &owner, size_t count, size_t item_size, std::string_view purpose);

  uint64_t address() const { return state_ ? address_ : 0; }
  size_t size() const { return state_ ? size_ : 0; }
  void write(std::span<const std::byte> bytes, size_t offset) const;
  void read(std::span<std::byte> bytes, size_t offset) const;

private:
  friend access;
  device_memory() = default;

  /// Points at the device, and owns the allocation or the module as well.
  std::shared_ptr<device_state> state_;
  uint64_t address_ = 0;
  size_t size_ = 0;
};

} // namespace detail

/// A kernel receives a buffer as a pointer. `read` and `write` wait for earlier kernels; `read`
/// also delivers their output, or throws their failure.
template <class T> class buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer's items must be trivially copyable");

public:
  /// All zeros.
  buffer(const device &owner, size_t count) : memory_(owner, count, sizeof(T), "a buffer") {}
  buffer(const device &owner, std::span<const T> items) : buffer(owner, items.size()) {
    write(items);
  }
  buffer(const device &owner, std::initializer_list<T> items) : buffer(owner, items.size()) {
    write(items);
  }
  explicit buffer(detail::device_memory memory) : memory_(std::move(memory)) {}

  buffer(buffer &&) noexcept = default;
  buffer &operator=(buffer &&) noexcept = default;

  size_t size() const { return memory_.size() / sizeof(T); }
  /// The address on the device, which the host cannot read.
  T *data() const { return reinterpret_cast<T *>(memory_.address()); }

  /// These throw if the items from `first` on do not fit.
  void write(std::span<const T> items, size_t first = 0) {
    memory_.write(std::as_bytes(items), byte_offset(first));
  }
  void write(std::initializer_list<T> items, size_t first = 0) {
    write(std::span<const T>(items.begin(), items.size()), first);
  }
  void read(std::span<T> items, size_t first = 0) const {
    memory_.read(std::as_writable_bytes(items), byte_offset(first));
  }

  std::vector<T> read() const {
    // `std::vector<bool>` packs its items into bits, so read bytes and convert them.
    constexpr bool is_bool = std::is_same_v<T, bool>;
    std::vector<std::conditional_t<is_bool, unsigned char, T>> items(size());
    memory_.read(std::as_writable_bytes(std::span(items)), 0);
    if constexpr (is_bool) {
      return {items.begin(), items.end()};
    } else {
      return items;
    }
  }

  const detail::device_memory &memory() const { return memory_; }

private:
  static size_t byte_offset(size_t first) {
    return first > SIZE_MAX / sizeof(T) ? SIZE_MAX : first * sizeof(T);
  }

  detail::device_memory memory_;
};

template <std::ranges::contiguous_range Items>
buffer(const device &, const Items &) -> buffer<std::ranges::range_value_t<Items>>;

} // namespace ptxrt
