// A CUDA context: memory, modules and streams, and the sticky error that ends them all. Each call
// holds a reference to it, so another thread may destroy it at any time.
#pragma once

#include "cpu/driver/handle_table.hpp"
#include "cpu/driver/memory_pool.hpp"
#include "cpu/driver/stream_set.hpp"
#include "cpu/exec/launch.hpp"

namespace ptxrt::cpu {

struct event {
  unsigned flags;
  completion recorded; ///< Guarded by the context's mutex.
};

class context {
public:
  context(cu::context handle, int device, unsigned flags, const modes &mode,
          std::atomic<size_t> &device_bytes);
  ~context();

  /// Throws if a kernel has failed.
  void check() const;

  /// Queues work, which is skipped if a kernel has failed before it starts.
  completion submit(cu::stream stream, std::function<void()> work, const completion &after = {});
  void submit(cu::stream stream, launch::config request);

  /// Throws if a kernel has failed, and otherwise prints what kernels gave to `vprintf`.
  void synchronize(const completions &work);
  void synchronize() { synchronize(streams.all_work()); }
  /// Throws `not_ready` where `synchronize` would wait.
  void query(const completions &work) const;
  /// Waits for all work, and refuses any more.
  void close();

  cu::module add_module(std::shared_ptr<module> loaded);
  /// Waits for all work first.
  void remove_module(cu::module unwanted);

  size_t stack_limit() const { return stack_limit_; }
  /// Beyond the default, the stacks of all resident threads count against the device's memory.
  /// Returns false if they do not fit.
  bool resize_stacks(size_t bytes);

  const cu::context handle;
  const uint64_t id = next_handle++; ///< Unlike the handle, it changes when a device is reset.
  const int device;
  std::atomic<unsigned> flags;
  /// Guards what can change in events, kernels and `libraries`. Nothing waits for a task while it
  /// holds this.
  std::mutex mutex;

  const modes &mode;
  const std::unique_ptr<context_observer> observer; ///< Under `--check` or `--stats`.
  address_space memory;
  builtin_printf_and_heap runtime{memory};
  handle_table<cu::module, module> modules;
  handle_table<cu::function, kernel> kernels;  ///< Each holds a reference to its module.
  std::map<cu::library, cu::module> libraries; ///< Those that have been used in this context.
  handle_table<cu::event, event> events;
  pool_allocations pooled;
  stream_set streams;

private:
  void fail(failure reason);

  static constexpr size_t default_stack_limit = 1024;

  std::atomic<size_t> stack_limit_ = default_stack_limit;
  std::atomic<uint64_t> launches_ = 0;
  std::once_flag first_failure_;
  failure failure_ = {};
  std::atomic<bool> has_failed_ = false; ///< Set once `failure_` is written.
};

} // namespace ptxrt::cpu
