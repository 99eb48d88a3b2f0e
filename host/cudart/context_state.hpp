// What the library keeps for one driver context: the loader's runtime, the modules that it has
// loaded, and the failure of a kernel.
//
// Work is put off as in CUDA. An image is loaded when one of its kernels or variables is first
// used, and its constructors run then. The printf ring and the heap are made for the first kernel
// that needs them, so the program can set their sizes until then.
#pragma once

#include "cudart/driver.hpp"
#include "cudart/launcher_link.hpp"
#include "cudart/registry.hpp"

namespace ptxrt::cudart {

struct loaded_image {
  std::optional<loader::module> module;
  cudaError_t status = cudaSuccess; ///< Why there is no module.
  bool has_started = false;
  bool has_ring = false;
  bool has_heap = false;
};

struct loaded_kernel {
  loaded_kernel(loaded_image &its_owner, loader::kernel its_function)
      : owner(its_owner), function(std::move(its_function)) {}

  loaded_image &owner;
  const loader::kernel function;
  std::atomic<bool> is_attached = false;
};

struct device_variable {
  char *address;
  size_t size;
};

/// Any thread may call any function.
class context_state {
public:
  context_state(int ordinal, cu::context handle, bool is_primary);
  ~context_state();
  context_state(const context_state &) = delete;
  context_state &operator=(const context_state &) = delete;

  int ordinal() const { return ordinal_; }
  cu::context handle() { return runtime_.context().handle(); }
  bool is_primary() const { return is_primary_; }
  /// False once the program has destroyed a context of its own.
  bool is_alive() { return runtime_.context().is_alive(); }
  loader::runtime &runtime() { return runtime_; }

  // For these four, the context must be current.

  loaded_image &load(image &source);
  loaded_kernel &find_kernel(const void *host_address);
  device_variable find_variable(const void *host_address);
  /// Call it before each launch. Without a stream, the program launches through the driver.
  void prepare_launch(loaded_kernel &kernel, std::optional<cudaStream_t> stream);

  void unload(const image &source);

  // These deliver the kernels' output, and throw if a kernel has failed.

  void synchronize();
  /// Runs `wait`, which returns once the earlier work of `stream` has ended.
  void wait_for(cudaStream_t stream, const std::function<void()> &wait);
  void flush();

  /// The error of a failed kernel, which every later call returns. Success until a call meets one.
  cudaError_t sticky_error() const { return sticky_error_; }
  /// Asks the driver whether the context still works.
  cudaError_t driver_status() { return static_cast<cudaError_t>(runtime_.context().status()); }
  /// The same, but if a kernel has failed, this delivers its output, reports it, and sets the
  /// sticky error.
  cudaError_t diagnose() noexcept;

  /// Waits for all kernels, and gives the last output and reports.
  void finish() noexcept;
  void finish_at_exit() noexcept;

private:
  loaded_image &load_locked(image &source);
  void attach_locked(loaded_image &owner, const loader::runtime_use &use);
  void start_locked(loaded_image &owner);
  loader::module compile(image &source);
  void flush_program_output();

  const int ordinal_;
  const bool is_primary_;
  loader::runtime runtime_;
  supervised_runtime supervised_{runtime_};
  /// Loading may wait for kernels, which may wait for launches. So these two are not one lock.
  std::mutex images_mutex_;
  std::mutex kernels_mutex_;
  std::map<const image *, loaded_image> images_;
  std::unordered_map<const void *, loaded_kernel> kernels_;
  std::atomic<bool> has_output_ = false;
  std::atomic<bool> is_attached_by_program_ = false;
  std::atomic<bool> has_used_other_streams_ = false;
  std::atomic<cudaError_t> sticky_error_ = cudaSuccess;
};

/// Reports a kernel that cannot run here. A program that goes on has wrong results, so this counts
/// as a failed kernel.
void report_unrunnable(const std::string &message);

} // namespace ptxrt::cudart
