#pragma once

#include "loader/driver/memory.hpp"

#include <ptxrt/detail/abi/heap.hpp>

namespace ptxrt::loader {

inline constexpr size_t min_heap_size = size_t{1} << 20;
using abi::max_heap_size;

/// The memory behind the device's malloc. `size` includes the metadata.
class heap {
public:
  heap(const context &owner, size_t size);

  size_t size() const { return memory_.span().size; }
  const abi::heap_state &state() const { return state_; }
  /// All that lies before the pages, as `take_census` wants it.
  device_span metadata() const;
  device_span pages() const;

private:
  buffer memory_;
  abi::heap_state state_ = {};
};

} // namespace ptxrt::loader
