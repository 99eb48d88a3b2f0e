// Keeps kernels from waiting for a slow sink, on a GPU whose watchdog would end them for it.
//
//   drain  ->  temporary file  ->  memory  ->  a thread of its own  ->  sinks
//
// Text skips the file while the sinks keep up. The sinks get the same pieces in the same order as
// without a spool, one call at a time. If the file has no room, the drain waits after all.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <ptxrt/host/options.hpp>
#include <thread>

namespace ptxrt::loader {

/// A queue of texts in an unlinked temporary file. The first `push` creates it in TMPDIR, or else
/// in /var/tmp, since /tmp is often in memory.
class spool_file {
public:
  spool_file() = default;
  ~spool_file();
  spool_file(const spool_file &) = delete;
  spool_file &operator=(const spool_file &) = delete;

  bool empty() const { return start_ == end_; }
  /// Returns false if the file cannot be made or written, or would take over half the free space.
  bool push(uint8_t tag, std::string_view text);
  /// The oldest text and its tag. Throws `error` if it cannot be read, and is then empty.
  std::pair<uint8_t, std::string> pop();

private:
  bool open();
  void clear();

  int descriptor_ = -1;
  uint64_t limit_ = 0;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
};

class spool {
public:
  /// Replaces the options' two sinks with ones that queue text for them, and never throw.
  explicit spool(options &settings);
  /// Delivers all that is left.
  ~spool();
  spool(const spool &) = delete;
  spool &operator=(const spool &) = delete;

  /// Waits until the text so far is delivered. Returns what a sink threw, if one did; its later
  /// text is discarded.
  std::exception_ptr flush();

private:
  struct destination {
    sink deliver;
    std::exception_ptr problem = nullptr;
  };

  void push(uint8_t to, std::string_view text);
  void deliver_next(std::unique_lock<std::mutex> &lock);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::array<destination, 2> destinations_;
  /// These texts are all older than those in the file.
  std::deque<std::pair<uint8_t, std::string>> in_memory_;
  size_t bytes_in_memory_ = 0;
  spool_file file_;
  uint64_t pushed_ = 0;
  uint64_t delivered_ = 0;
  std::jthread thread_;
};

} // namespace ptxrt::loader
