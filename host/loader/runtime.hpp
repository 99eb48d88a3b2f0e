#pragma once

#include "loader/heap/heap_watch.hpp"
#include "loader/module.hpp"
#include "loader/printf/ring.hpp"
#include "loader/printf/spool.hpp"
#include "loader/running_kernels.hpp"

#include <ptxrt/host/options.hpp>

namespace ptxrt::loader {

/// Throws if a size is out of range, or a filter is malformed.
void check_options(const options &settings);

/// The ring and the heap that all modules of one context share. Each is made when the first module
/// that can reach it is attached. Any thread may call any function.
class runtime {
public:
  /// `guards_blocks` gives heap blocks red zones even if the options ask for no checks.
  runtime(const context &owner, options settings, bool guards_blocks = false);

  const options &settings() const { return settings_; }

  /// Writes a line of ptxrt's own to the diagnostics.
  void notify(std::string_view sentence);

  /// JITs a program and gives it our ring and heap, or sizes NVIDIA's if it calls those.
  loader::module load(const program &code);
  /// Fills the state variable of a module that another has loaded. `name` is for messages.
  void attach(const device_span &variable, std::string_view name);

  /// Starts a kernel. `arguments` points at the value of each parameter.
  void launch(const kernel &function, const launch_shape &shape, std::span<void *> arguments,
              cu::stream queue = nullptr);

  // These five throw `kernel_failure` if a kernel has failed, once its output is delivered. They
  // need no current context.

  /// Waits for one stream's kernels, or for all, and flushes.
  void synchronize(cu::stream queue = nullptr);
  /// Delivers all that has been logged, and throws what a sink threw.
  void flush();
  /// Does not wait.
  void check_failure();
  /// Runs a kernel to its end, and flushes. Returns the seconds that the device took.
  double run(const kernel &function, const launch_shape &shape, std::span<void *> arguments);
  /// Waits for all kernels. The figures are zero until a module needs the heap.
  heap_stats measure_heap();

  /// Waits for all kernels, flushes, and gives the heap's reports. A failure that no call has
  /// thrown yet, and so would go unseen, is written to stderr.
  void finish() noexcept;

  /// Delivers what a running kernel has logged. No driver call cancels a kernel, so this is for a
  /// second thread to call before it ends the process.
  void abandon();
  /// Whether a thread is delivering the output of kernels that have ended.
  bool is_delivering() const { return delivering_ != 0; }

private:
  void size_driver_runtime(const runtime_use &use);
  void check_use(const program &code, const runtime_use &use) const;
  loader::module compile(const program &code, const runtime_use &use);
  void fill_state(const device_span &variable, std::string_view name, const runtime_use &use);
  void report_leaks();
  void report_heap_notices() noexcept;
  std::optional<assertion> heap_fault() const;
  void deliver();
  [[noreturn]] void fail(cu::result status);

  const context &owner_;
  options settings_;           ///< Only the constructor changes them.
  std::optional<spool> spool_; ///< Only where a watchdog would end a kernel that waits for a sink.
  const heap_checks checks_;
  launch_log launches_;
  const std::shared_ptr<launch_table> launch_table_ = std::make_shared<launch_table>();
  owned<void *> launch_table_pin_; ///< Only for JSON, which alone names a line's kernel.
  /// It has no work, so asking about it tells at once whether the context has failed.
  owned<cu::stream> probe_;
  std::mutex mutex_;  ///< Guards what follows.
  runtime_use sized_; ///< The parts of NVIDIA's runtime whose limits are set.
  std::optional<watched_heap> heap_;
  std::optional<ring> ring_;
  std::atomic<watched_heap *> made_heap_ = nullptr;
  std::atomic<ring *> made_ring_ = nullptr;
  std::atomic<int> delivering_ = 0;
  std::atomic<bool> may_overflow_stack_ = false; ///< A module's need of stack cannot be foreseen.
  std::atomic<bool> has_thrown_failure_ = false;
  std::atomic<bool> has_thrown_sink_problem_ = false;
  std::atomic<bool> has_listed_leaks_ = false;
  std::atomic<bool> has_given_heap_notices_ = false;
};

} // namespace ptxrt::loader
