// Ordering that passes through memory, from a release to the acquire that reads its value.
#pragma once

#include "cpu/check/happens_before.hpp"

#include <mutex>

namespace ptxrt::cpu::check {

/// The signals that reach the whole device. Each block keeps those that reach only itself.
class device_signals {
public:
  /// Its lock is held from before a strong access until its signal is up to date.
  struct alignas(64) stripe {
    std::mutex mutex;
    signal_map signals;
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
  /// `wide` is null for shared memory, and `narrow` where nothing has block scope. `has_signal` is
  /// the word's flag.
  signal_access(uint64_t address, access_mode mode, signal_map *narrow, signal_map *wide,
                bool &has_signal)
      : address_(address), mode_(mode), narrow_(narrow), wide_(wide), has_signal_(has_signal) {}

  void read(thread_order &self) const;
  /// `released` has what reaches each scope. `writer` tells threads apart.
  void write(scoped_clocks &released, uint64_t writer) const;

private:
  uint64_t address_;
  access_mode mode_;
  signal_map *narrow_;
  signal_map *wide_;
  bool &has_signal_;
};

} // namespace ptxrt::cpu::check
