#include "cpu/check/lockstep_check.hpp"

#include "cpu/exec/lanes.hpp"

#include <algorithm>

namespace ptxrt::cpu::check {

void lockstep_check::forget_accesses() {
  if (!locations_.empty()) {
    locations_.clear();
  }
}

void lockstep_check::note_wait(uint32_t warp, uint32_t lanes) {
  if (!locations_.empty()) {
    for_each_lane(lanes, [&](uint32_t lane) { waited_until_[warp * 32 + lane] = next_serial_; });
  }
}

bool lockstep_check::is_unordered(const event &earlier, const block_order &order,
                                  const thread_order &self) {
  return earlier.serial != 0 && earlier.serial >= waited_until(self) &&
         order.unordered_lanes(earlier.access, self) != 0;
}

std::optional<record> lockstep_check::store(uint64_t address, const record &next,
                                            const block_order &order, const thread_order &self) {
  location &here = location_of(address, self);
  for (const event &earlier : here.loads) {
    if (is_unordered(earlier, order, self)) {
      return earlier.access;
    }
  }
  here = {.store = {next, next_serial_++}, .testers = here.testers};
  return std::nullopt;
}

std::optional<record> lockstep_check::load(uint64_t address, const record &next,
                                           watch::load_use use, const block_order &order,
                                           const thread_order &self) {
  if (use == watch::load_use::poll) {
    note_wait(self.warp, next.lanes);
    return std::nullopt;
  }
  location &here = location_of(address, self);
  const bool is_new = is_unordered(here.store, order, self);
  // A lane that tests a flag before the program sets it, or tests it again, takes it as it comes.
  const bool is_flag = use == watch::load_use::test &&
                       (next.line <= here.store.access.line || (here.testers & next.lanes) != 0);
  if (is_new && !is_flag) {
    return here.store.access;
  }
  if (use == watch::load_use::test) {
    here.testers |= next.lanes;
    waited_until(self) = is_new ? here.store.serial : waited_until(self);
    return std::nullopt;
  }
  if (here.loads[0].access.lanes != next.lanes) {
    here.loads[1] = here.loads[0];
  }
  here.loads[0] = {next, next_serial_++};
  return std::nullopt;
}

} // namespace ptxrt::cpu::check
