// The part of `runtime` that waits for kernels, and says how they ended.
#include "blocking_write.hpp"
#include "loader/driver/stack.hpp"
#include "loader/runtime.hpp"

namespace ptxrt::loader {
namespace {

std::pair<kernel_failure::cause, std::string_view> classify(cu::result status) {
  using enum kernel_failure::cause;
  switch (status) {
  case cu::result::assertion:
    return {assertion, "failed an assert"};
  case cu::result::illegal_instruction:
  case cu::result::launch_failed:
    return {trap, "trapped"};
  case cu::result::illegal_address:
  case cu::result::misaligned_address:
  case cu::result::invalid_address_space:
  case cu::result::invalid_pc:
    return {bad_address, "used a bad address"};
  case cu::result::hardware_stack_error:
    return {stack_overflow, "overflowed its stack"};
  default:
    return {other, "failed"};
  }
}

/// A GPU seldom calls an overflow by its name: it may report a failed launch or a bad address.
std::string hint_on_stack(cu::result status, bool may_overflow) {
  if (status == cu::result::hardware_stack_error) {
    return fmt::format("; {}", stack_advice);
  }
  const bool could_be_overflow =
      classify(status).first != kernel_failure::cause::other && status != cu::result::assertion;
  return may_overflow && could_be_overflow
             ? fmt::format("; its need of stack cannot be foreseen, so it may have overflowed: {}",
                           stack_advice)
             : "";
}

bool is_gone(cu::result status) {
  return status == cu::result::context_is_destroyed || status == cu::result::deinitialized;
}

/// Whether the driver turned a call down for where it came from: a host function, or the capture of
/// a graph. The context is then as good as before.
bool is_refusal(cu::result status) {
  constexpr int first_capture_error = 900;
  constexpr int last_capture_error = 908;
  const int number = static_cast<int>(status);
  return status == cu::result::not_permitted ||
         (number >= first_capture_error && number <= last_capture_error);
}

} // namespace

void runtime::synchronize(cu::stream queue) {
  const driver &api = owner_.api();
  const uint64_t mark = launches_.mark();
  const cu::result status = owner_.call(
      [&] { return queue == nullptr ? api.cuCtxSynchronize() : api.cuStreamSynchronize(queue); });
  ++delivering_;
  const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int> *)> until_done(
      &delivering_, [](std::atomic<int> *count) { --*count; });
  if (status != cu::result::success) {
    fail(status);
  }
  if (queue == nullptr) {
    launches_.forget_up_to(mark);
  }
  flush();
  if (queue == nullptr) {
    launch_table_->skip_to(mark);
  }
}

void runtime::flush() {
  check_failure();
  deliver();
}

void runtime::deliver() {
  // The trap comes a moment after the report, and a flush must not call that a success.
  if (heap_fault()) {
    fail(owner_.call(owner_.api().cuCtxSynchronize));
  }
  if (ring *const made = made_ring_) {
    made->flush([this] { check_failure(); });
    // The same goes for an assert's record.
    if (made->first_assertion()) {
      fail(owner_.call(owner_.api().cuCtxSynchronize));
    }
    if (const std::exception_ptr problem = spool_ ? spool_->flush() : made->sink_problem()) {
      has_thrown_sink_problem_ = true;
      std::rethrow_exception(problem);
    }
  }
}

void runtime::check_failure() {
  const cu::result status = owner_.call([&] { return owner_.api().cuStreamQuery(probe_.get()); });
  if (status != cu::result::success && status != cu::result::not_ready) {
    fail(status);
  }
}

void runtime::finish() noexcept {
  const bool had_thrown_failure = has_thrown_failure_;
  const bool had_thrown_sink_problem = has_thrown_sink_problem_;
  try {
    const cu::result status = owner_.call(owner_.api().cuCtxSynchronize);
    // A static object may well outlive the driver, and a borrowed context may die first.
    if (is_gone(status)) {
      abandon();
    } else if (status != cu::result::success) {
      fail(status);
    }
    deliver();
    if (status == cu::result::success) {
      report_leaks();
    }
  } catch (const std::exception &problem) {
    if (!(has_thrown_failure_ ? had_thrown_failure : had_thrown_sink_problem)) {
      write_blocking(stderr, fmt::format("ptxrt: {}\n", problem.what()));
    }
  } catch (...) { // NOLINT(bugprone-empty-catch): a sink's own exception has no words
  }
  report_heap_notices();
}

void runtime::abandon() {
  if (ring *const made = made_ring_) {
    made->salvage();
  }
  if (spool_) {
    spool_->flush();
  }
  report_heap_notices();
}

void runtime::fail(cu::result status) {
  if (is_refusal(status)) {
    owner_.api().check(status, "use the context here");
  }
  has_thrown_failure_ = true;
  abandon();
  // To the driver, our assert is a trap like any other.
  ring *const made = made_ring_;
  if (const auto failed = made != nullptr ? made->first_assertion() : std::nullopt) {
    throw kernel_failure(kernel_failure::cause::assertion,
                         fmt::format("{} failed an assert at {}:{}", launches_.suspects(),
                                     failed->file, failed->line),
                         failed);
  }
  if (const std::optional<assertion> misuse = heap_fault()) {
    throw kernel_failure(
        kernel_failure::cause::assertion,
        fmt::format("{} failed a heap check: {}", launches_.suspects(), misuse->expression),
        misuse);
  }
  if (is_gone(status)) {
    owner_.api().check(status, "use the context");
  }
  if (status == cu::result::launch_timeout) {
    throw kernel_failure(
        kernel_failure::cause::other,
        fmt::format("{} ran too long for a GPU that drives a display, whose watchdog ends a kernel "
                    "after a few seconds: {}; split the work into shorter launches, or use a GPU "
                    "without a display",
                    launches_.suspects(), owner_.api().describe(status)));
  }
  const auto [why, what] = classify(status);
  const watched_heap *const heap = made_heap_;
  const bool is_explained = heap != nullptr && heap->has_trapped_on_free();
  throw kernel_failure(
      why, fmt::format("{} {}: {}{}", launches_.suspects(), what, owner_.api().describe(status),
                       hint_on_stack(status, may_overflow_stack_ && !is_explained)));
}

} // namespace ptxrt::loader
