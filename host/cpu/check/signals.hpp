// Ordering that passes through memory, from a release to the acquire that reads its value.
#pragma once

#include "cpu/check/ordering.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace ptxrt::cpu::check {

/// What was released with the value at one address. Atomics add to it, and a store starts anew.
struct signal {
  clock known;
  uint64_t sequence = 0; ///< Tells the values that a store has replaced from the present one.
  uint64_t writer = 0;
};

using signal_map = std::unordered_map<uint64_t, signal>;

/// The signals that reach the whole device. Each block keeps those that reach only itself.
class device_signals {
public:
  /// Its lock is held from before a strong access until its signal is up to date.
  struct alignas(64) stripe {
    std::mutex mutex;
    signal_map signals;
    uint64_t sequences = 0;
  };

  stripe &stripe_of(uint64_t address) { return stripes_[address / 16 % stripes_.size()]; }

  /// What the host may have learnt, and passes on with any word that it writes.
  clock known_to_host();
  void tell_host(const clock &known);

  /// Only while no kernel runs.
  void clear();

private:
  std::array<stripe, 251> stripes_;
  std::mutex host_mutex_;
  clock known_to_host_;
};

/// One strong access, and the signals at its address.
class signal_access {
public:
  /// `wide` is null for shared memory. `has_signal` is the word's flag.
  signal_access(uint64_t address, access_mode mode, signal_map &narrow,
                device_signals::stripe *wide, bool &has_signal)
      : address_(address), mode_(mode), narrow_(narrow), wide_(wide), has_signal_(has_signal) {}

  void read(thread_order &self) const;
  /// `released` has what reaches each scope. `writer` tells threads apart.
  void write(scoped_clocks &released, uint64_t writer) const;

private:
  uint64_t address_;
  access_mode mode_;
  signal_map &narrow_;
  device_signals::stripe *wide_;
  bool &has_signal_;
};

} // namespace ptxrt::cpu::check
