#include "loader/printf/ring.hpp"

#include <algorithm>
#include <bit>

namespace ptxrt::loader {
namespace {

/// Stores what `sink` throws, and discards all later text. Kernels wait for the reader, so it must
/// keep reading even when it can deliver nothing.
format::text_sink catching(format::text_sink sink, std::exception_ptr &problem) {
  return [sink = std::move(sink), &problem](std::string_view text) {
    try {
      if (!problem) {
        sink(text);
      }
    } catch (...) {
      problem = std::current_exception();
    }
  };
}

} // namespace

ring::ring(const context &owner, const options &settings, std::shared_ptr<launch_table> launches,
           const setting_names &names)
    : owner_(owner), printer_({catching(std::cref(settings.output), text_error_),
                               catching(std::cref(settings.diagnostics), diagnostics_error_)},
                              settings.lines, std::move(launches), names),
      reader_(std::bit_ceil(settings.buffer_size)),
      counters_(owner, sizeof(abi::ring_counters), "the printf ring") {
  // The ring is our own memory, because the driver's is freed when the context fails.
  try {
    registration_ = pin(owner, reader_.memory(), "the printf ring");
  } catch (const error &problem) {
    throw error(problem.status(), "{}; lower its size with {}", problem.what(), names.buffer_size);
  }
  counters_.span().write(std::as_bytes(std::span(&abi::initial_counters, 1)));
  state_ = reader_.view_from(device_address(owner, registration_));
  state_.counters = counters_.span().pointer<abi::ring_counters>();
  drain_ = std::jthread([this](const std::stop_token &stop) { drain(stop); });
}

ring::~ring() {
  owner_.call(owner_.api().cuCtxSynchronize);
  read_remaining();
}

void ring::drain(const std::stop_token &stop) {
  using namespace std::chrono_literals;
  constexpr auto shortest = 10us;
  constexpr auto longest = 1000us;
  auto last_recovery = std::chrono::steady_clock::now();
  for (auto pause = shortest; !stop.stop_requested();) {
    bool found = false;
    if (waiting_ == 0) {
      const std::scoped_lock lock(mutex_);
      found = reader_.read_committed(printer_, waiting_);
      printer_.deliver_ready();
      if (std::chrono::steady_clock::now() - last_recovery > ring_reader::period) {
        reader_.recover(printer_);
        last_recovery = std::chrono::steady_clock::now();
      }
    }
    if (!found) {
      std::this_thread::sleep_for(pause);
    }
    pause = found ? shortest : std::min(pause * 2, longest);
  }
}

std::unique_lock<std::mutex> ring::pause_drain() {
  // A busy drain would otherwise take the mutex again at once, for ever.
  ++waiting_;
  std::unique_lock lock(mutex_);
  --waiting_;
  return lock;
}

void ring::flush(const std::function<void()> &while_waiting) {
  using namespace std::chrono_literals;
  const auto timeout = reader_.stall_limit() * ring_reader::period;
  auto lock = pause_drain();
  reader_.read_committed(printer_);
  const uint64_t goal = reader_.end_of_committed(printer_);
  for (auto since = std::chrono::steady_clock::now();;) {
    const uint64_t before = reader_.position();
    reader_.read_committed(printer_);
    if (reader_.has_reached(goal)) {
      break;
    }
    lock.unlock();
    while_waiting();
    std::this_thread::sleep_for(20us);
    lock = pause_drain();
    if (reader_.position() != before) {
      since = std::chrono::steady_clock::now();
    } else if (std::chrono::steady_clock::now() - since > timeout) {
      reader_.desynchronise(printer_);
    }
  }
  // After an assert the caller reads the remaining records, which must be sorted together with the
  // text that is held back.
  if (!printer_.first_assertion()) {
    printer_.deliver_all();
  }
}

void ring::read_remaining() {
  const auto lock = pause_drain();
  reader_.read_remaining(printer_);
  printer_.deliver_all();
}

std::exception_ptr ring::sink_error() {
  const auto lock = pause_drain();
  return text_error_ ? text_error_ : diagnostics_error_;
}

std::optional<assertion> ring::first_assertion() {
  const auto lock = pause_drain();
  return printer_.first_assertion();
}

} // namespace ptxrt::loader
