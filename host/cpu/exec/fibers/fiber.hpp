#pragma once

#include "cpu/abi/services.hpp"
#include "cpu/check/thread_notes.hpp"
#include "cpu/exec/fibers/async_copies.hpp"
#include "cpu/exec/fibers/sanitized_stack.hpp"
#include "mapping.hpp"

#include <deque>
#include <vector>

namespace ptxrt::cpu {

class block;

/// Where a stack that is not running goes on.
using suspension = void *;

/// Suspends the running fiber into `*current`, and goes on at `host`, on the host thread's stack.
void switch_stacks(suspension *current, suspension host);

/// A device thread with a stack of its own, so that it can be suspended anywhere.
class fiber : public thread_state, public check::thread_notes {
public:
  /// Its stack lies below `stack_top`, and its local memory above.
  fiber(std::byte *stack_top, size_t native_bytes, size_t local_bytes);
  fiber(const fiber &) = delete;
  fiber &operator=(const fiber &) = delete;
  ~fiber() { drop_frames(); }

  static fiber &of(thread_state *thread) { return static_cast<fiber &>(*thread); }

  /// The next `resume` calls `entry` on an empty stack. It must never return.
  void reset(void (*entry)(fiber &));
  /// Suspends whatever runs now into `*current`, and goes on with this fiber.
  void resume(suspension *current);

  const std::byte *stack_top() const { return stack_top_; }

  suspension suspended = nullptr;
  cpu::block *owner = nullptr;

  // What it waits at.
  uint32_t line = 0;
  services::collective operation = {};
  uint32_t mask = 0;
  uint32_t barrier = 0;
  uint64_t value = 0;
  uint64_t result = 0;
  uint64_t wake_time = 0;

  async_copies copies;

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
