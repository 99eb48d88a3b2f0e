// Ordering that passes through memory, from a release to the acquire that reads its value.
#pragma once

#include "cpu/check/happens_before.hpp"

#include <mutex>

namespace ptxrt::cpu::check {

/// The sync objects of device scope. Each block keeps its own of block scope.
class device_sync_objects {
public:
  /// Its lock is held from before a strong access until its sync object is up to date.
  struct alignas(64) stripe {
    std::mutex mutex;
    sync_map objects;
  };

  stripe &stripe_of(uint64_t address) { return stripes_[address / 16 % stripes_.size()]; }

  /// What has been released to the host. A read of any word that it writes may acquire this.
  vector_clock host_clock();
  void release_to_host(const vector_clock &known);

  /// Only while no kernel runs.
  void clear();

private:
  std::array<stripe, 251> stripes_;
  std::mutex host_mutex_;
  vector_clock host_clock_;
};

/// One strong access, and the sync objects at its address.
class sync_access {
public:
  /// `device_objects` is null for shared memory, and `block_objects` if nothing has block scope.
  /// `has_release` is the flag in the word's history.
  sync_access(uint64_t address, access_mode mode, sync_map *block_objects, sync_map *device_objects,
              bool &has_release)
      : address_(address), mode_(mode), block_objects_(block_objects),
        device_objects_(device_objects), has_release_(has_release) {}

  void read(thread_clocks &self) const;
  /// `released` has a clock for each scope. `writer` identifies the thread.
  void write(scoped_clocks &released, uint64_t writer) const;

private:
  uint64_t address_;
  access_mode mode_;
  sync_map *block_objects_;
  sync_map *device_objects_;
  bool &has_release_;
};

} // namespace ptxrt::cpu::check
