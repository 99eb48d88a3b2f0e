// Finds code that relies on the lanes of a warp running in lockstep.
//
// Volatile accesses never race, so happens-before alone lets such code pass. This reports a
// volatile store and a volatile load of data, by two lanes of one warp, with nothing between them
// that makes the later lane wait: no sync, no collective, and no read of a flag or a lock.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/check/happens_before.hpp"

#include <optional>

namespace ptxrt::cpu::check {

/// For one block.
class lockstep_check {
public:
  using bytes = std::array<std::byte, 16>;
  struct volatile_access {
    uint64_t address;
    access_record record;
    bytes value = {};
  };

  lockstep_check(const block_clocks &clocks, size_t warps)
      : clocks_(clocks), waited_until_(warps * 32) {}

  /// At a block's start, and at a barrier of the whole block.
  void forget_accesses();
  /// These lanes may have waited for all that their warp has done.
  void record_wait(uint32_t warp, uint32_t lanes);

  // Each takes a volatile access, and returns an earlier one that only lockstep orders before it.

  std::optional<access_record> store(const volatile_access &next, const thread_clocks &self);
  std::optional<access_record> load(const volatile_access &next, instrumentation::load_use use,
                                    const thread_clocks &self);

private:
  struct event {
    access_record record = {};
    uint64_t serial = 0; ///< Zero if there was none.
  };
  /// What one warp has done at one address.
  struct location {
    event store;
    /// The last load of data, and the last by another lane, which the first would otherwise hide.
    std::array<event, 2> loads;
    access_record tests = {}; ///< The last test as a flag, with all the lanes that tested it.
    bytes value = {};         ///< That was stored last.
    uint32_t storers = 0;     ///< The lanes that have stored that value.
    bool has_varied = false;  ///< Another was stored before it.
  };

  location &location_of(uint64_t address, const thread_clocks &self) {
    return locations_[address * 32 + self.warp];
  }
  uint64_t &waited_until(const thread_clocks &self) {
    return waited_until_[self.warp * 32 + self.lane];
  }
  bool is_unordered(const event &earlier, const thread_clocks &self);

  const block_clocks &clocks_;
  std::unordered_map<uint64_t, location> locations_;
  std::vector<uint64_t> waited_until_; ///< By thread: it comes after all events with lower serials.
  uint64_t next_serial_ = 1;
};

} // namespace ptxrt::cpu::check
