// `device`: a context on a GPU or on the CPU device, from which all other objects are made.
#pragma once

#include <memory>
#include <ptxrt/host/heap_stats.hpp>
#include <ptxrt/host/options.hpp>
#include <string>

/// What CUcontext points at.
struct CUctx_st;

namespace ptxrt {
namespace detail {
struct device_state;
struct access;
} // namespace detail

/// A context with one printf ring and one heap, which copies of this object share. It closes once
/// the device and every object made from it are destroyed, after delivering the last output.
class PTXRT_API device {
public:
  /// The device that PTXRT_DEVICE names, or else `auto`.
  explicit device(const options &settings = {});
  /// `name` is gpu, gpu:N, cpu, cpu:N, or auto. `auto` takes a GPU if there is one; otherwise it
  /// takes the CPU device, and says so in the diagnostics.
  explicit device(std::string_view name, const options &settings = {});

  /// Uses the calling thread's current context, such as the CUDA runtime's, which must outlive it.
  static device from_current_context(const options &settings = {});

  std::string name() const;
  /// 90 for sm_90.
  uint32_t architecture() const;
  CUctx_st *native_handle() const;

  /// Waits for all kernels, and delivers their output. Throws `kernel_failure` if one failed.
  void synchronize() const;
  /// Synchronizes, and measures the heap. No other thread may launch a kernel meanwhile.
  ptxrt::heap_stats heap_stats() const;

private:
  friend detail::access;
  explicit device(std::shared_ptr<detail::device_state> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::device_state> state_;
};

} // namespace ptxrt
