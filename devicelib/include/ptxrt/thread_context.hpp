// A thread's indices and its launch's shape as one value, which host code can build too.
#pragma once

#include <ptxrt/key.hpp>
#include <ptxrt/thread.hpp>

namespace ptxrt {

/// The default is the only thread of a launch.
struct thread_context {
  dim3 thread_idx = dim3::zero();
  dim3 block_idx = dim3::zero();
  dim3 block_dim;
  dim3 grid_dim;

#if PTXRT_CUDA
  /// The calling thread's. Only the members that are used are read.
  static PTXRT_DEVICE_INLINE thread_context current() {
    thread_context self;
    // Slowest axis first: that is the order of use, and ptxas then needs fewer moves.
    for (int axis = 2; axis >= 0; --axis) {
      const auto at = static_cast<size_t>(axis);
      self.thread_idx[at] = ptxrt::thread_idx(axis);
      self.block_idx[at] = ptxrt::block_idx(axis);
      self.block_dim[at] = ptxrt::block_dim(axis);
      self.grid_dim[at] = ptxrt::grid_dim(axis);
    }
    return self;
  }
#endif

  /// The position along x.
  PTXRT_HOST_DEVICE constexpr uint64_t global_thread_id() const { return along(0); }
  PTXRT_HOST_DEVICE constexpr key<2> global_thread_id_2d() const { return {along(0), along(1)}; }
  PTXRT_HOST_DEVICE constexpr key<3> global_thread_id_3d() const {
    return {along(0), along(1), along(2)};
  }

  /// From 0 to `thread_count() - 1`. A block's threads are consecutive, in the order of its warps.
  PTXRT_HOST_DEVICE constexpr uint64_t linear_thread_id() const {
    // The limits of a launch keep what is computed in 32 bits from overflowing.
    const uint32_t thread =
        (thread_idx.z * block_dim.y + thread_idx.y) * block_dim.x + thread_idx.x;
    const uint32_t row = block_idx.z * grid_dim.y + block_idx.y;
    const uint64_t block = uint64_t{row} * grid_dim.x + block_idx.x;
    return block_threads() * block + thread;
  }

  PTXRT_HOST_DEVICE constexpr uint64_t thread_count() const {
    const uint32_t rows = grid_dim.z * grid_dim.y;
    return uint64_t{rows} * grid_dim.x * block_threads();
  }

  friend PTXRT_HOST_DEVICE constexpr bool operator==(const thread_context &a,
                                                     const thread_context &b) {
    return a.thread_idx == b.thread_idx && a.block_idx == b.block_idx &&
           a.block_dim == b.block_dim && a.grid_dim == b.grid_dim;
  }

private:
  PTXRT_HOST_DEVICE constexpr uint64_t along(size_t axis) const {
    return uint64_t{block_idx[axis]} * block_dim[axis] + thread_idx[axis];
  }
  PTXRT_HOST_DEVICE constexpr uint32_t block_threads() const {
    return block_dim.x * block_dim.y * block_dim.z;
  }
};

} // namespace ptxrt
