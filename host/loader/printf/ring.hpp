#pragma once

#include "loader/driver/memory.hpp"
#include "loader/printf/ring_reader.hpp"

#include <atomic>
#include <mutex>
#include <thread>

namespace ptxrt::loader {

inline constexpr size_t min_ring_size = size_t{64} << 10;
inline constexpr size_t max_ring_size = size_t{1} << 30;

/// A context's printf ring, and the thread that drains it while kernels run.
class ring {
public:
  /// The size is rounded up to a power of two. `settings` must outlive the ring.
  ring(const context &owner, const options &settings, std::shared_ptr<launch_table> launches,
       const setting_names &names);
  ~ring();
  ring(const ring &) = delete;
  ring &operator=(const ring &) = delete;

  const abi::ring_state &state() const { return state_; }

  // These make no driver call, and any thread may call them.

  /// Delivers all that has been logged so far. A record that another kernel is still writing may
  /// stand in the way; while it does, this calls `while_waiting`, which may throw.
  void flush(const std::function<void()> &while_waiting);
  /// Delivers all that a kernel which failed or hangs has logged so far, and ends the ring.
  void salvage();
  /// What a sink threw, if one did.
  std::exception_ptr sink_problem();
  std::optional<assertion> first_assertion();
  /// No sink is called while the result lives.
  std::unique_lock<std::mutex> interrupt_drain();

private:
  static format::text_sink guarded(format::text_sink sink, std::exception_ptr &problem);
  void drain(const std::stop_token &stop);

  const context &owner_;
  std::mutex mutex_;
  std::atomic<int> waiting_ = 0; ///< Threads that want the mutex from the drain.
  std::exception_ptr text_problem_;
  std::exception_ptr diagnostics_problem_;
  record_printer printer_;
  ring_reader reader_;
  abi::ring_state state_ = {};
  // Members die in reverse order: freeing waits for kernels, and they need the drain until they
  // end.
  std::jthread drain_;
  owned<void *> registration_;
  buffer counters_;
};

} // namespace ptxrt::loader
