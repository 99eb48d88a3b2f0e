#include "cpu/exec/fibers/barrier.hpp"

#include <utility>

namespace ptxrt::cpu {

std::optional<barrier_completion> barrier::try_release(std::span<warp> warps, uint32_t live_warps,
                                                       uint32_t index) {
  if ((warps[index].live & ~arrived_[index]) != 0) {
    return std::nullopt;
  }
  // Lanes at a `bar.arrive` wait only for the rest of their own warp.
  if (const uint32_t arrived = std::exchange(arrived_[index], 0); arrived != 0) {
    whole_warps_ |= 1U << index;
    warps[index].ready |= arrived & ~waiting_[index];
  }
  // Only a barrier of the whole block stops waiting for warps that have exited.
  const bool is_whole_block = last_.threads == 0 || last_.threads == warps.size() * 32;
  if (whole_warps_ == 0 || (is_whole_block ? (live_warps & ~whole_warps_) != 0
                                           : std::popcount(whole_warps_) * 32U < last_.threads)) {
    return std::nullopt;
  }
  barrier_completion done = {std::exchange(whole_warps_, 0), is_whole_block, {}};
  const uint64_t result = uint64_t{std::exchange(threads_, 0)} << 32 | std::exchange(votes_, 0);
  for_each_lane(done.warps, [&](uint32_t each) {
    done.waited[each] = std::exchange(waiting_[each], 0);
    for_each_lane(done.waited[each],
                  [&](uint32_t lane) { warps[each].lanes[lane]->result = result; });
    warps[each].ready |= done.waited[each];
  });
  return done;
}

} // namespace ptxrt::cpu
