// The loader's entry point. The host API and the ptxrt program both run kernels by these steps:
//
//   choose_device -> runtime -> load -> start -> module::find_kernel -> launch -> stop
//
// `load` binds and rewrites the PTX (rewrite/), has the driver compile it (module.hpp), and points
// the module's `ptxrt_state` at the printf ring (printf/ring.hpp) and the heap (heap/heap.hpp).
#pragma once

#include "loader/driver/device_choice.hpp"
#include "loader/exit_mailbox.hpp"
#include "loader/heap/heap.hpp"
#include "loader/module.hpp"
#include "loader/printf/line_filter.hpp"
#include "loader/printf/ring.hpp"
#include "loader/printf/spool.hpp"
#include "loader/program/names.hpp"
#include "loader/running_kernels.hpp"
#include "ptx/helper_kernels.hpp"

namespace ptxrt::loader {

/// Throws if a size is out of range, or a filter is malformed.
void check_options(const options &settings);

/// What differs between the loader's callers, beyond the public options.
struct front_end {
  setting_names names;
  symbol_names symbols;
  bool needs_red_zones = false; ///< Around heap blocks, even if the options ask for no checks.
  /// If set, it gets `line_filter::problems` for each module that can print, and the runtime does
  /// not report them.
  std::function<void(const std::vector<std::string> &)> on_line_problems = nullptr;
};

/// When a module gets the ring and the heap. Until one does, their sizes can change.
enum class attachment : uint8_t { at_load, by_caller };

/// Whether a module's owner calls `runtime::stop` before it unloads the module.
enum class unloading : uint8_t { after_stop, at_any_time };

/// A context, with the ring and the heap that all its modules share. Each is created when the first
/// module that can reach it is attached. Any thread may call any function.
class runtime {
public:
  runtime(const device_choice &target, options settings, const front_end &caller = {});

  loader::context &context() { return context_; }
  const options &settings() const { return settings_; }

  /// Writes a line of ptxrt's own to the diagnostics.
  void notify(std::string_view sentence);

  /// These change a size, unless the ring or the heap exists already.
  bool resize_ring(size_t bytes);
  bool resize_heap(size_t bytes);

  /// A sentence for each place of `only_line` where no module so far has a printf. Only the first
  /// call gives them, and `finish` reports them if it makes that call.
  std::vector<std::string> take_line_problems();

  /// For a caller that launches kernels and waits for them with driver calls of its own.
  running_kernels &running() { return running_; }

  // For these four, the context must be current.

  /// Binds a program if the options say so, compiles it, and gives it our ring and heap, or sets
  /// the sizes of NVIDIA's if it calls those.
  loader::module load(program code, attachment when = attachment::at_load);
  /// Gives a loaded module those parts of the runtime that `use` names, and keeps those it has.
  void attach(const loader::module &loaded, const runtime_use &use);
  /// Fills the state variable of a module that the user has loaded. `name` is for messages.
  void attach(const device_span &variable, std::string_view name);
  /// Starts a kernel. `arguments` points at the value of each parameter.
  void launch(const kernel &function, const launch_shape &shape, std::span<void *> arguments,
              cu::stream queue = nullptr);

  // These need the context too. If the module has anything to run, they wait for all kernels, and
  // throw `kernel_failure` like those below.

  /// Runs the constructors of an attached module, unless they have run.
  void start(const loader::module &loaded, unloading unloads = unloading::after_stop);
  /// The same for a module that the user has loaded. `name` is for messages.
  void start(cu::module handle, const std::string &name, unloading unloads);
  /// Runs a module's exit handlers and destructors, unless they have run.
  void stop(cu::module handle);
  /// Does so for every module, the latest first.
  void stop_all();
  /// Starts a module that `has_main`, runs that, and stops it. `words` are its argv. Returns its
  /// result, or the status that it gave to `exit`.
  int run_main(const loader::module &loaded, std::span<const std::string> words);

  // These five throw `kernel_failure` if a kernel has failed, once its output is delivered.

  /// Waits for one stream's kernels, or for all, and flushes.
  void synchronize(cu::stream queue = nullptr);
  /// Delivers all output so far, and rethrows what a sink threw.
  void flush();
  /// Does not wait for kernels.
  void check_failure();
  /// Runs a kernel to its end, and flushes. Returns the seconds that the device took.
  double run(const kernel &function, const launch_shape &shape, std::span<void *> arguments);
  /// Waits for all kernels. The figures are zero until a module needs the heap.
  heap_stats measure_heap();

  /// Delivers the output so far with no driver call, as a stream's host function must. Errors are
  /// left for the next flush.
  void flush_in_host_function() noexcept;
  /// Whether the output so far has a failed assert, or a heap check has failed. No driver call.
  bool has_failed_assert() const;

  /// Waits for all kernels, stops all modules, flushes, and gives the heap's reports. A failure
  /// that no call has thrown yet, and so would go unseen, is written to stderr.
  void finish() noexcept;
  /// Stops one module, and writes a failure likewise.
  void finish(cu::module handle) noexcept;

  /// Delivers the output of kernels that may still be running, and closes the ring. No driver call
  /// cancels a kernel, so a second thread calls this before it ends the process.
  void abandon();
  /// Whether a thread is delivering the output of kernels that have ended.
  bool is_delivering() const { return delivering_ != 0; }

private:
  struct site_choice {
    std::vector<call_site> sites; ///< With their places as the output shows them.
    std::vector<bool> silenced;
  };

  /// A module whose destructors are still to run.
  struct started_module {
    cu::module handle;
    cu::function startup;
    std::string name;
    unloading unloads;
    // One of its variables, by which to tell that it is still loaded. Querying an address is always
    // safe, whereas using a stale handle is not.
    cu::address marker;
    std::optional<uint64_t> marker_id;
  };

  exit_mailbox &open_exit_mailbox();
  void run_helper(cu::function helper, std::span<void *> arguments, std::string subject);
  void run_step(cu::function startup, ptx::startup_step step, std::string_view name);
  /// Null gives the latest.
  std::optional<started_module> take_started(cu::module handle);
  void run_destructors(const started_module &started, bool is_loaded);
  /// `synchronize` without the flush.
  void wait_for_kernels();
  void report_unseen_failure(const std::function<void()> &action) noexcept;
  void size_driver_runtime(const runtime_use &use);
  void check_use(const program &code, const runtime_use &use) const;
  std::string instrument(const program &bound, const runtime_use &use);
  site_choice choose_sites(std::string_view name, std::vector<call_site> sites);
  void fill_state(const device_span &variable, std::string_view name, const runtime_use &use);
  void report_notices() noexcept;
  std::optional<assertion> heap_fault() const;
  void deliver();
  [[noreturn]] void fail(cu::result status);

  options settings_; ///< Only the two sizes change, under the mutex.
  const front_end caller_;
  loader::context context_;
  std::optional<spool> spool_; ///< Only on a GPU that drives a display.
  const heap_checks checks_;
  running_kernels running_;
  const std::shared_ptr<launch_table> launch_table_ = std::make_shared<launch_table>();
  owned<void *> launch_table_pin_;   ///< Only for JSON, which alone names a line's kernel.
  std::optional<buffer> kernel_ids_; ///< The device's copy of that table.
  std::mutex lines_mutex_;           ///< Guards the next two members.
  line_filter line_filter_{settings_.lines.only_line};
  bool has_told_line_problems_ = false;
  std::mutex mutex_;  ///< Guards the next five members.
  runtime_use sized_; ///< The parts of NVIDIA's runtime whose limits are set.
  std::vector<started_module> started_;
  std::optional<exit_mailbox> exit_storage_;
  std::optional<heap> heap_storage_;
  std::optional<ring> ring_storage_;
  // These are set once the objects above exist, and are read without the mutex.
  std::atomic<exit_mailbox *> exit_ = nullptr;
  std::atomic<heap *> heap_ = nullptr;
  std::atomic<ring *> ring_ = nullptr;
  std::atomic<int> delivering_ = 0;
  std::atomic<bool> has_dynamic_stack_ = false;
  std::atomic<bool> has_grid_barrier_ = false;
  std::atomic<bool> was_cooperative_ = false; ///< Of the last launch.
  std::atomic<bool> has_thrown_failure_ = false;
  std::atomic<bool> has_thrown_sink_error_ = false;
};

} // namespace ptxrt::loader
