#include "cpu/driver/context.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/check/context_checker.hpp"
#include "cpu/driver/calling_thread.hpp"
#include "cpu/ptx/link.hpp"

#include <algorithm>

namespace ptxrt::cpu {

context::~context() {
  wait_for(streams.all_work());
  resize_stacks(default_stack_limit);
}

bool context::resize_stacks(size_t bytes) {
  const auto reserved = [](size_t each) {
    return std::max(each, default_stack_limit) * limits::resident_threads;
  };
  const std::scoped_lock lock(mutex);
  // It wraps round if the stacks shrink.
  const size_t growth = reserved(bytes) - reserved(stack_limit_);
  size_t in_use = device_bytes_;
  do {
    if (in_use + growth > limits::memory) {
      return false;
    }
  } while (!device_bytes_.compare_exchange_weak(in_use, in_use + growth));
  stack_limit_ = bytes;
  return true;
}

void context::check() const {
  if (has_failed_) {
    throw failure{failure_.status, failure_.detail};
  }
}

void context::fail(failure reason) {
  std::call_once(first_failure_, [&] {
    failure_ = std::move(reason);
    has_failed_ = true;
  });
}

milestone context::submit(cu::stream stream, std::function<void()> work, const milestone &after) {
  auto guarded = [this, work = std::move(work)] {
    try {
      if (!has_failed_) {
        work();
      }
    } catch (const std::bad_alloc &) {
      fail({cu::result::out_of_memory});
    }
  };
  if ((stream != nullptr || calling_thread::get().has_own_default_stream) &&
      memory.watch() != nullptr) {
    memory.watch()->spins.has_streams = true;
  }
  return streams.submit(stream, std::move(guarded), after);
}

void context::submit(cu::stream stream, launch::plan plan) {
  plan.stack_limit = stack_limit_;
  plan.grid_id = ++launches_;
  // On the caller's thread, so that a program cannot exit while LLVM still compiles for it.
  submit(stream, [this, work = std::make_shared<launch>(std::move(plan), memory, runtime)] {
    if (const std::optional<failure> failed = work->run(has_failed_)) {
      fail({failed->status,
            ptx::with_input_lines(failed->detail, work->code().owner->outline().source())});
    }
  });
}

void context::synchronize(const milestones &work) {
  wait_for(work);
  check();
  runtime.flush();
}

void context::query(const milestones &work) const {
  // In this order, so that work that has just failed is not taken to have succeeded.
  const bool is_done = std::ranges::all_of(work, is_reached);
  check();
  require(is_done, cu::result::not_ready);
}

void context::close() {
  streams.close();
  wait_for(streams.all_work());
  if (!has_failed_) {
    runtime.flush();
  }
}

} // namespace ptxrt::cpu
