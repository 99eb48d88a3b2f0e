// The host's side of the device's `exit`: the report in which it leaves its status.
#pragma once

#include "loader/driver/memory.hpp"

#include <ptxrt/detail/abi/startup.hpp>

namespace ptxrt::loader {

/// Reading it makes no driver call, and any thread may.
class exit_mailbox {
public:
  explicit exit_mailbox(const context &owner)
      : pin_(pin(owner, memory_, "the exit status")), address_(device_address(owner, pin_)) {}

  cu::address address() const { return address_; }

  /// From now on `exit` ends only its own thread, and is no failure.
  void expect_main() { report().is_running_main = 1; }
  bool expects_main() const { return report().is_running_main != 0; }
  bool has_exited() const {
    return std::atomic_ref(report().has_exited).load(std::memory_order_acquire) != 0;
  }
  bool has_aborted() const { return std::atomic_ref(report().has_aborted).load() != 0; }
  /// Whether an `exit` has trapped, or is about to.
  bool has_ended_context() const { return has_exited() && !expects_main(); }
  /// What `exit` was given, or else what `main` returned.
  int status() const { return report().status; }

private:
  abi::exit_report &report() const { return *reinterpret_cast<abi::exit_report *>(memory_.data()); }

  mapping memory_{sizeof(abi::exit_report)};
  owned<void *> pin_;
  cu::address address_;
};

} // namespace ptxrt::loader
