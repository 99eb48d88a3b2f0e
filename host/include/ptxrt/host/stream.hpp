// `stream`: a queue of kernels that run in order, concurrently with those of other streams.
#pragma once

#include <ptxrt/host/device.hpp>

/// What CUstream points at.
struct CUstream_st;

namespace ptxrt {
namespace detail {
struct stream_state;
} // namespace detail

/// Memory copies, and launches without a stream, wait for every stream. Copies of this object refer
/// to the same stream.
class PTXRT_API stream {
public:
  explicit stream(const device &owner);

  /// Waits for this stream's kernels, and delivers their output. Throws `kernel_failure` if any
  /// kernel of the device has failed.
  void synchronize() const;
  CUstream_st *native_handle() const;

private:
  friend detail::access;
  std::shared_ptr<detail::stream_state> state_;
};

} // namespace ptxrt
