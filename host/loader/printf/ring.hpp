// A context's printf ring, and the thread that drains it while kernels run. Start here to follow a
// printf through the host:
//
//   ring_reader.hpp        finds the next committed record in the ring's memory
//   record_printer.hpp     drives the remaining steps; with `tail`, it first holds records back
//   record.hpp             decodes it into a format and each lane's arguments
//   format/parsed_format   formats each lane's call (in host/common)
//   lines/pipeline.hpp     prefixes, sorts, collapses or writes JSON, if one of those is asked for
//   format/text_buffer     collects the text, and passes it to the `output` sink in large pieces
//   spool.hpp              queues those pieces, only on a GPU that drives a display
//
// The sink is the caller's. The default, in file_sink.cpp, writes to stdout.
#pragma once

#include "loader/driver/memory.hpp"
#include "loader/printf/ring_reader.hpp"

#include <atomic>
#include <mutex>
#include <thread>

namespace ptxrt::loader {

inline constexpr size_t min_ring_size = size_t{64} << 10;
inline constexpr size_t max_ring_size = size_t{1} << 30;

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

  /// Returns the number that the first site's records are to carry. The others follow it.
  uint32_t add_sites(const std::vector<call_site> &sites) { return printer_.sites().add(sites); }
  /// Delivers all records that are committed so far. While a record that another kernel is still
  /// writing blocks them, this calls `while_waiting`, which may throw.
  void flush(const std::function<void()> &while_waiting);
  /// Delivers all that a failed or hung kernel has committed, and closes the ring.
  void read_remaining();
  /// What a sink threw, if one did.
  std::exception_ptr sink_error();
  std::optional<assertion> first_assertion();
  /// No sink is called while the result lives.
  std::unique_lock<std::mutex> pause_drain();

private:
  void drain(const std::stop_token &stop);

  const context &owner_;
  std::mutex mutex_;
  std::atomic<int> waiting_ = 0; ///< Threads that want the mutex from the drain.
  std::exception_ptr text_error_;
  std::exception_ptr diagnostics_error_;
  record_printer printer_;
  ring_reader reader_;
  abi::ring_state state_ = {};
  // The drain must be destroyed after the two members below: freeing them waits for kernels, which
  // need the drain until they end.
  std::jthread drain_;
  owned<void *> registration_;
  buffer counters_;
};

} // namespace ptxrt::loader
