// A device thread with a stack of its own, so that it can be suspended anywhere.
#pragma once

#include "cpu/abi/services.hpp"
#include "cpu/exec/fibers/sanitized_stack.hpp"
#include "mapping.hpp"

#include <deque>
#include <vector>

namespace ptxrt::cpu {

class block;

/// The saved context of a stack that is not running.
using suspension = void *;

/// Suspends the running fiber into `*current`, and resumes `host`, on the host thread's stack.
void switch_stacks(suspension *current, suspension host);

/// A `cp.async` that has not been waited for.
struct async_copy {
  uint64_t to;
  uint64_t from;
  uint32_t line;
  uint32_t size;
  uint32_t source_size; ///< The rest is filled with zeros.
  uint64_t group;
};

class alignas(64) fiber : public thread_state {
public:
  /// Its stack lies below `stack_top`, and its local memory above.
  fiber(std::byte *stack_top, size_t native_bytes, size_t local_bytes);
  fiber(const fiber &) = delete;
  fiber &operator=(const fiber &) = delete;
  ~fiber() { drop_frames(); }

  static fiber &of(thread_state *thread) { return static_cast<fiber &>(*thread); }

  /// The next `resume` calls `entry` on an empty stack. It must never return.
  void reset(void (*entry)(fiber &));
  /// Suspends whatever runs now into `*current`, and resumes this fiber.
  void resume(suspension *current);
  /// The same for one that has run since its `reset`.
  void resume_started(suspension *current);

  /// `from`, and then the line of each call that led there.
  std::vector<uint32_t> call_stack(uint32_t from) const;

  const std::byte *stack_top() const { return stack_top_; }

  // A barrier or an access touches only these, up to the start of `observer_data`, in one cache
  // line.
  suspension suspended = nullptr;
  cpu::block *owner = nullptr;
  uint32_t line = 0; ///< Where it waits.
  uint32_t barrier = 0;
  uint64_t result = 0;
  /// Free for one observer to use, so that each access finds its data without a look-up.
  alignas(8) std::array<std::byte, 80> observer_data;

  // What else it may wait at.
  uint32_t pause_line = 0; ///< Where it last yielded, slept or waited to converge.
  services::collective operation = {};
  uint32_t mask = 0;
  uint64_t value = 0;
  uint64_t wake_time = 0;

  std::vector<async_copy> pending_copies;
  uint64_t committed_groups = 0;

private:
  void drop_frames();

  std::byte *stack_top_;
  size_t stack_bytes_;
  void (*entry_)(fiber &) = nullptr; ///< Null once it has started.
  suspension *starter_ = nullptr;
  [[no_unique_address]] sanitized_stack sanitized_;
};

/// Hands out the fiber that was returned last, whose stack is still in the cache. It serves the
/// host thread that made it.
class fiber_pool {
public:
  fiber_pool(size_t native_bytes, size_t local_bytes);
  fiber_pool(const fiber_pool &) = delete;
  fiber_pool &operator=(const fiber_pool &) = delete;
  ~fiber_pool() { sanitized_stack::end_hosting(); }

  bool has_idle() const { return !idle_.empty(); }
  fiber &take();
  void give_back(fiber &used) { idle_.push_back(&used); }

private:
  size_t native_bytes_;
  size_t local_bytes_;
  std::vector<mapping> slabs_;
  std::deque<fiber> all_;
  std::vector<fiber *> idle_;
};

} // namespace ptxrt::cpu
