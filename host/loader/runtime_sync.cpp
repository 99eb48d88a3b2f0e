// The part of `runtime` that waits for kernels, delivers their output and reports their failures.
#include "blocking_write.hpp"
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

/// The end of the message for a failure that was, or may have been, a stack overflow. A GPU seldom
/// reports one as such: it may report a failed launch or a bad address.
std::string stack_advice(cu::result status, bool has_dynamic_stack, std::string_view setting) {
  using enum kernel_failure::cause;
  const kernel_failure::cause why = classify(status).first;
  if (why != stack_overflow && (!has_dynamic_stack || why == other || why == assertion)) {
    return "";
  }
  return fmt::format(
      "; {}{} gives each thread more",
      why == stack_overflow ? "" : "its stack use is dynamic, so it may have overflowed: ",
      setting);
}

bool is_context_gone(cu::result status) {
  return status == cu::result::context_is_destroyed || status == cu::result::deinitialized;
}

/// Whether the driver rejected a call because it was made in a host function or during the capture
/// of a graph. The context is still usable then.
bool is_call_rejected(cu::result status) {
  constexpr int first_capture_error = 900;
  constexpr int last_capture_error = 908;
  const int number = static_cast<int>(status);
  return status == cu::result::not_permitted ||
         (number >= first_capture_error && number <= last_capture_error);
}

} // namespace

void runtime::synchronize(cu::stream queue) {
  const driver &api = context_.api();
  const uint64_t launched = running_.launch_count();
  const cu::result status = context_.call(
      [&] { return queue == nullptr ? api.cuCtxSynchronize() : api.cuStreamSynchronize(queue); });
  ++delivering_;
  const std::unique_ptr<std::atomic<int>, void (*)(std::atomic<int> *)> until_done(
      &delivering_, [](std::atomic<int> *count) { --*count; });
  if (status != cu::result::success) {
    fail(status);
  }
  if (queue == nullptr) {
    running_.remove_up_to(launched);
  }
  flush();
  if (queue == nullptr) {
    launch_table_->skip_to(launched);
  }
}

void runtime::wait_for_kernels() {
  const uint64_t launched = running_.launch_count();
  if (const cu::result status = context_.call(context_.api().cuCtxSynchronize);
      status != cu::result::success) {
    fail(status);
  }
  running_.remove_up_to(launched);
}

void runtime::flush() {
  check_failure();
  deliver();
}

void runtime::deliver() {
  // A kernel reports a fault or an exit just before it traps. Wait for the trap, so that the flush
  // fails.
  if (heap_fault() || (exit_ != nullptr && exit_.load()->has_ended_context())) {
    fail(context_.call(context_.api().cuCtxSynchronize));
  }
  if (ring *const printf_ring = ring_) {
    printf_ring->flush([this] { check_failure(); });
    // The same goes for an assert's record.
    if (printf_ring->first_assertion()) {
      fail(context_.call(context_.api().cuCtxSynchronize));
    }
    if (const std::exception_ptr problem = spool_ ? spool_->flush() : printf_ring->sink_error()) {
      has_thrown_sink_error_ = true;
      std::rethrow_exception(problem);
    }
  }
}

void runtime::flush_in_host_function() noexcept try {
  if (ring *const printf_ring = ring_) {
    // Another kernel may have died within a record, and only the driver could tell.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    printf_ring->flush([&] {
      if (std::chrono::steady_clock::now() > deadline) {
        throw error("a record is not committed");
      }
    });
  }
} catch (...) { // NOLINT(bugprone-empty-catch): the next flush meets the cause
}

bool runtime::has_failed_assert() const {
  return (ring_ != nullptr && ring_.load()->first_assertion()) || heap_fault();
}

void runtime::check_failure() {
  if (const cu::result status = context_.status(); status != cu::result::success) {
    fail(status);
  }
}

void runtime::report_unseen_failure(const std::function<void()> &action) noexcept {
  const bool had_thrown_failure = has_thrown_failure_;
  const bool had_thrown_sink_error = has_thrown_sink_error_;
  try {
    action();
  } catch (const std::exception &problem) {
    if (!(has_thrown_failure_ ? had_thrown_failure : had_thrown_sink_error)) {
      write_blocking(stderr, fmt::format("ptxrt: {}\n", problem.what()));
    }
  } catch (...) { // NOLINT(bugprone-empty-catch): a sink threw something with no message
  }
}

void runtime::finish(cu::module handle) noexcept {
  if (exit_ != nullptr && !is_context_gone(context_.status())) {
    report_unseen_failure([&] { stop(handle); });
  }
}

void runtime::finish() noexcept {
  report_unseen_failure([&] {
    const cu::result status = context_.call(context_.api().cuCtxSynchronize);
    // A static object may well outlive the driver, and a borrowed context may be destroyed first.
    if (is_context_gone(status)) {
      abandon();
    } else if (status != cu::result::success) {
      fail(status);
    } else {
      stop_all();
    }
    deliver();
    if (status == cu::result::success && heap_ != nullptr && checks_ == heap_checks::all) {
      const auto current = context_.enter();
      for (const std::string &line : heap_.load()->take_leak_report()) {
        notify(line);
      }
    }
  });
  report_notices();
}

void runtime::abandon() {
  if (ring *const printf_ring = ring_) {
    printf_ring->read_remaining();
  }
  if (spool_) {
    spool_->flush();
  }
  report_notices();
}

void runtime::report_notices() noexcept {
  try {
    for (const std::string &sentence : take_line_problems()) {
      notify(sentence);
    }
    if (heap *const device_heap = heap_) {
      for (const std::string &sentence : device_heap->take_notices(caller_.names)) {
        notify(sentence);
      }
    }
  } catch (...) { // NOLINT(bugprone-empty-catch): there is nowhere to report a failed sink
  }
}

std::optional<assertion> runtime::heap_fault() const {
  return heap_ != nullptr ? heap_.load()->fault() : std::nullopt;
}

void runtime::fail(cu::result status) {
  if (is_call_rejected(status)) {
    context_.api().check(status, "use the context here");
  }
  has_thrown_failure_ = true;
  abandon();
  // To the driver, our assert is a trap like any other.
  ring *const printf_ring = ring_;
  if (const auto failed = printf_ring != nullptr ? printf_ring->first_assertion() : std::nullopt) {
    throw kernel_failure(kernel_failure::cause::assertion,
                         fmt::format("{} failed an assert at {}:{}", running_.describe(),
                                     failed->file, failed->line),
                         failed);
  }
  if (const std::optional<assertion> misuse = heap_fault()) {
    throw kernel_failure(
        kernel_failure::cause::assertion,
        fmt::format("{} failed a heap check: {}", running_.describe(), misuse->expression), misuse);
  }
  const exit_mailbox *const mailbox = exit_;
  if (mailbox != nullptr && mailbox->has_aborted()) {
    throw kernel_failure(kernel_failure::cause::trap,
                         fmt::format("{} called abort", running_.describe()));
  }
  if (mailbox != nullptr && mailbox->has_ended_context()) {
    throw kernel_exit(fmt::format("{} called exit({})", running_.describe(), mailbox->status()),
                      mailbox->status());
  }
  if (is_context_gone(status)) {
    context_.api().check(status, "use the context");
  }
  if (status == cu::result::launch_timeout) {
    throw kernel_failure(
        kernel_failure::cause::other,
        fmt::format("{} ran too long for a GPU that drives a display, whose watchdog ends a kernel "
                    "after a few seconds: {}; split the work into shorter launches, or use a GPU "
                    "without a display",
                    running_.describe(), context_.api().describe(status)));
  }
  const auto [why, what] = classify(status);
  const bool is_explained = heap_ != nullptr && heap_.load()->has_trapped_on_free();
  const bool may_need_cooperation = status == cu::result::launch_failed && has_grid_barrier_ &&
                                    !was_cooperative_ && !is_explained;
  throw kernel_failure(
      why,
      fmt::format(
          "{} {}: {}{}{}", running_.describe(), what, context_.api().describe(status),
          may_need_cooperation
              ? fmt::format("; if it calls grid.sync(), that needs {}", caller_.names.cooperative)
              : "",
          stack_advice(status, has_dynamic_stack_ && !is_explained, caller_.names.stack_size)));
}

} // namespace ptxrt::loader
