// Device memory, and host memory that is pinned for the device.
#pragma once

#include "loader/driver/context.hpp"
#include "mapping.hpp"

#include <span>

namespace ptxrt::loader {

/// A range of device memory that something else owns.
struct device_span {
  const driver *api = nullptr;
  cu::address address = 0;
  size_t size = 0;

  /// Fills the start of the span. Like any copy from pageable memory, it may complete
  /// asynchronously.
  void write(std::span<const std::byte> bytes) const;
  /// Fills `bytes` from the start of the span.
  void read(std::span<std::byte> bytes) const;
  std::vector<std::byte> read() const;
  void zero() const;

  /// The address `offset` bytes in, typed for a layout that the device reads.
  template <class T> T *pointer(size_t offset = 0) const {
    return reinterpret_cast<T *>(address + offset);
  }
};

class buffer {
public:
  /// `purpose` goes into the error if there is no room.
  buffer(const context &owner, size_t size, std::string_view purpose);

  const device_span &span() const { return span_; }

private:
  device_span span_;
  owned<void *> allocation_;
};

/// Lets the device reach host memory that the caller owns.
owned<void *> pin(const context &owner, const mapping &memory, std::string_view purpose);
/// The device's address for memory that `pin` has pinned.
cu::address device_address(const context &owner, const owned<void *> &pinned);

} // namespace ptxrt::loader
