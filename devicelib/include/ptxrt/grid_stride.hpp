// Ranges that share the indices [0, n) out among the threads of a launch.
#pragma once

#include <ptxrt/thread_context.hpp>

namespace ptxrt {

/// `first`, `first + step` and so on, below `n`. It counts in 64 bits, so the last step cannot
/// overflow even if `n` is the largest `int`.
template <detail::integer Index> class strided_range {
public:
  using value_type = decltype(+Index{});

  struct sentinel {
    uint64_t limit;
  };

  struct iterator {
    using difference_type = int64_t;
    using value_type = strided_range::value_type;

    uint64_t at;
    uint64_t step;

    PTXRT_HOST_DEVICE constexpr value_type operator*() const { return static_cast<value_type>(at); }
    PTXRT_HOST_DEVICE constexpr iterator &operator++() {
      at += step;
      return *this;
    }
    PTXRT_HOST_DEVICE constexpr void operator++(int) { ++*this; }
    PTXRT_HOST_DEVICE constexpr bool operator==(sentinel end) const { return at >= end.limit; }
  };

  PTXRT_HOST_DEVICE constexpr strided_range(uint64_t first, uint64_t step, Index n)
      : first_{first, step}, end_{n > 0 ? static_cast<uint64_t>(n) : 0} {}

  PTXRT_HOST_DEVICE constexpr iterator begin() const { return first_; }
  PTXRT_HOST_DEVICE constexpr sentinel end() const { return end_; }

private:
  iterator first_;
  sentinel end_;
};

/// `thread`'s share of [0, n). Each index goes to one thread, whatever the launch's shape.
template <detail::integer Index>
PTXRT_HOST_DEVICE constexpr strided_range<Index> grid_stride(Index n,
                                                             const thread_context &thread) {
  return {thread.linear_thread_id(), thread.thread_count(), n};
}

/// The same along x alone: threads that differ only in y or z get the same indices.
template <detail::integer Index>
PTXRT_HOST_DEVICE constexpr strided_range<Index> grid_stride_x(Index n,
                                                               const thread_context &thread) {
  return {thread.global_thread_id(), uint64_t{thread.grid_dim.x} * thread.block_dim.x, n};
}

#if PTXRT_CUDA
template <detail::integer Index> PTXRT_DEVICE_INLINE strided_range<Index> grid_stride(Index n) {
  return grid_stride(n, thread_context::current());
}

template <detail::integer Index> PTXRT_DEVICE_INLINE strided_range<Index> grid_stride_x(Index n) {
  return grid_stride_x(n, thread_context::current());
}
#endif

} // namespace ptxrt
