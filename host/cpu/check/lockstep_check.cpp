#include "cpu/check/lockstep_check.hpp"

#include "cpu/abi/translation.hpp"

#include <algorithm>

namespace ptxrt::cpu::check {

void lockstep_check::forget_accesses() {
  if (!locations_.empty()) {
    locations_.clear();
  }
}

void lockstep_check::record_wait(uint32_t warp, uint32_t lanes) {
  if (!locations_.empty()) {
    for_each_lane(lanes, [&](uint32_t lane) { waited_until_[warp * 32 + lane] = next_serial_; });
  }
}

bool lockstep_check::is_unordered(const event &earlier, const thread_clocks &self) {
  return earlier.serial != 0 && earlier.serial >= waited_until(self) &&
         clocks_.unordered_lanes(earlier.record, self) != 0;
}

std::optional<access_record> lockstep_check::store(const volatile_access &next,
                                                   const thread_clocks &self) {
  location &here = location_of(next.address, self);
  // Lanes that store one value may do so in any order.
  if (here.storers != 0 && here.value == next.value) {
    here.storers |= next.record.lanes;
    return std::nullopt;
  }
  for (const event &earlier : here.loads) {
    if (is_unordered(earlier, self)) {
      return earlier.record;
    }
  }
  here = {.store = {next.record, next_serial_++},
          .tests = here.tests,
          .value = next.value,
          .storers = next.record.lanes,
          .has_varied = here.storers != 0};
  return std::nullopt;
}

std::optional<access_record> lockstep_check::load(const volatile_access &next,
                                                  instrumentation::load_use use,
                                                  const thread_clocks &self) {
  const uint32_t lane = next.record.lanes;
  if (use == instrumentation::load_use::poll) {
    record_wait(self.warp, lane);
    return std::nullopt;
  }
  location &here = location_of(next.address, self);
  // Tests from before a sync say nothing about this one.
  if ((here.tests.lanes & ~lane) != 0 && clocks_.unordered_lanes(here.tests, self) == 0) {
    here.tests = {};
  }
  const bool is_new = (here.storers & lane) == 0 && is_unordered(here.store, self);
  // A test needs no order with the store if it comes earlier in the program, if the lane has tested
  // the word before, or if the word is global and only ever gets one value.
  const bool is_flag =
      use == instrumentation::load_use::test &&
      (next.record.line <= here.store.record.line || (here.tests.lanes & lane) != 0 ||
       (space_of(next.address) == ptx::space::global && !here.has_varied));
  if (is_new && !is_flag) {
    return here.store.record;
  }
  if (use == instrumentation::load_use::test) {
    const uint32_t testers = here.tests.lanes | lane;
    here.tests = next.record;
    here.tests.lanes = testers;
    waited_until(self) = is_new ? here.store.serial : waited_until(self);
    return std::nullopt;
  }
  if (here.loads[0].record.lanes != lane) {
    here.loads[1] = here.loads[0];
  }
  here.loads[0] = {next.record, next_serial_++};
  return std::nullopt;
}

} // namespace ptxrt::cpu::check
