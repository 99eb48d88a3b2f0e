#include "cpu/driver/context.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/check/checker.hpp"
#include "cpu/driver/calling_thread.hpp"
#include "cpu/exec/fibers/scheduler.hpp"
#include "cpu/exec/loop_engine.hpp"
#include "launcher.hpp"
#include "ptx/link.hpp"

#include <algorithm>

namespace ptxrt::cpu {

context::context(cu::context handle, int device, unsigned flags, const modes &mode,
                 std::atomic<size_t> &device_bytes)
    : handle(handle), device(device), flags(flags), mode(mode),
      observer(mode.check || mode.finds_nan || mode.stats
                   ? std::make_unique<check::context_checker>(mode)
                   : nullptr),
      memory(device_bytes, observer.get()) {}

context::~context() {
  wait_for(streams.all_work());
  resize_stacks(default_stack_limit);
}

bool context::resize_stacks(size_t bytes) {
  const auto reserved = [](size_t each) {
    return static_cast<ptrdiff_t>(std::max(each, default_stack_limit) * limits::resident_threads);
  };
  const std::scoped_lock lock(mutex);
  if (!memory.reserve(reserved(bytes) - reserved(stack_limit_))) {
    return false;
  }
  stack_limit_ = bytes;
  return true;
}

cu::module context::add_module(std::shared_ptr<module> loaded) {
  if (loaded->uses_driver_heap()) {
    runtime.fix_heap_limit();
  }
  return modules.add(std::move(loaded));
}

void context::remove_module(cu::module unwanted) {
  wait_for(streams.all_work());
  const std::shared_ptr<module> removed = modules.remove(unwanted);
  kernels.remove_if([&](const kernel &each) { return each.owner == removed.get(); });
}

void context::check() const {
  if (has_failed_) {
    throw failure{failure_.status, failure_.detail};
  }
}

void context::fail(failure reason) {
  std::call_once(first_failure_, [&] {
    failure_ = std::move(reason);
    launcher::send(launcher::event::kernel_failed, failure_.detail);
    has_failed_ = true;
  });
}

completion context::submit(cu::stream stream, std::function<void()> work, const completion &after) {
  auto guarded = [this, work = std::move(work)] {
    try {
      if (!has_failed_) {
        work();
      }
    } catch (const std::bad_alloc &) {
      fail({cu::result::out_of_memory});
    }
  };
  if ((stream != nullptr || calling_thread::get().has_own_default_stream) && observer) {
    observer->use_streams();
  }
  return streams.submit(stream, std::move(guarded), after);
}

void context::submit(cu::stream stream, launch::config request) {
  request.stack_limit = stack_limit_;
  request.grid_id = ++launches_;
  // On the caller's thread, so that a program cannot exit while LLVM still compiles for it.
  submit(stream,
         [this, work = std::make_shared<launch>(std::move(request), memory, runtime, has_failed_)] {
           const std::shared_ptr<void> keeper = memory.keep_released_memory();
           if (work->compiled().kind == engine::loops) {
             run_in_loops(*work);
           } else {
             run_on_fibers(*work, observer.get());
           }
           if (const std::optional<failure> &failed = work->first_failure()) {
             fail({failed->status,
                   ptx::with_input_lines(failed->detail, work->code().owner->outline().source())});
           }
         });
}

void context::synchronize(const completions &work) {
  wait_for(work);
  check();
  runtime.flush();
}

void context::query(const completions &work) const {
  // In this order, so that work that has just failed is not taken to have succeeded.
  const bool is_done = std::ranges::all_of(work, is_complete);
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
