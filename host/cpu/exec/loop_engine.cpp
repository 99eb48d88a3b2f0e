#include "cpu/exec/loop_engine.hpp"

#include "cpu/exec/faults.hpp"
#include "cpu/exec/resident_blocks.hpp"

#include <utility>

namespace ptxrt::cpu {
namespace {

class loop_block : public loop_state {
public:
  loop_block(launch &owner, const loop_code &code, stall_detector &stall)
      : loop_state{owner.common_state()}, owner_(owner), stall_(stall), code_(code),
        shared_(shared_size), points_(block_dim.volume()),
        warps_(code.converges ? (points_.size() + 31) / 32 : 0),
        memory_(code.saved_bytes + local_stride(*this) * points_.size() + 1) {
    shared = shared_.data();
    local = memory_.data() + code.saved_bytes;
    warps = warps_.data();
  }

  void start(uint64_t index) {
    start_block(*this, index);
    random = static_cast<uint32_t>(index);
    std::ranges::fill(points_, start_point);
    outcome_ = 0;
    for (lockstep &each : warps_) {
      each.spins.reset();
    }
  }

  /// Returns false once the block has ended.
  bool run_round() {
    const bool is_released = (outcome_ & any_yielded) == 0;
    if (is_released) {
      released = std::exchange(arrived, 0);
    }
    random = next_random(random);
    const uint32_t sitting_out = is_released ? 0 : outcome_ & any_at_barrier;
    const uint32_t least = is_released ? start_point : code_.first_yield;
    outcome_ = sitting_out | (code_.converges ? run_in_lockstep(least) : run_from(least));
    return outcome_ != 0 && (outcome_ & any_failed) == 0;
  }

  launch &owner() const { return owner_; }

  void fail(uint32_t thread, uint32_t line, const failure &reason) {
    const std::string place = place_of(block_idx, unflatten(thread, block_dim), line);
    owner_.fail({reason.status, place + ": " + reason.detail});
  }

private:
  uint32_t run_from(uint32_t least) {
    return code_.run_round(this, memory_.data(), points_.data(), least);
  }

  uint32_t run_in_lockstep(uint32_t least) {
    bool has_work = least == start_point;
    for (lockstep &each : warps_) {
      has_work |= std::exchange(each.yielded, 0) != 0;
      each.ready = ~each.waiting;
    }
    first_thread = 0;
    end_thread = points_.size();
    uint32_t outcome = has_work ? run_from(least) : 0;
    uint32_t unfinished = 0;
    for (lockstep &each : warps_) {
      const size_t first_lane = (&each - warps_.data()) * 32;
      while ((outcome & any_failed) == 0 &&
             (each.ready = each.release(each.yielded, stall_)) != 0) {
        first_thread = first_lane + std::countr_zero(each.ready);
        end_thread = first_lane + std::bit_width(each.ready);
        outcome |= run_from(code_.first_yield);
      }
      unfinished |= each.yielded | each.waiting;
      stall_.has_progress |= each.take_progress(each.yielded);
    }
    stall_.has_progress |= unfinished == 0;
    return (outcome & ~any_yielded) | (unfinished != 0 ? any_yielded : 0);
  }

  launch &owner_;
  stall_detector &stall_;
  const loop_code &code_;
  std::vector<std::byte> shared_;
  std::vector<resume_point> points_;
  std::vector<lockstep> warps_;
  mapping memory_;
  uint32_t outcome_ = 0;
};

void run_worker(launch &work, const loop_code &code) {
  const uint64_t most = residency::most(work.common_state().block_dim, host_cores());
  stall_detector stall(work.stalls());
  resident_blocks<loop_block> resident(
      work, {.rounds_between_clock_reads = 16, .takes_batches = true},
      [&] { return std::make_unique<loop_block>(work, code, stall); });
  while (!work.is_over() && resident.admit(most)) {
    resident.run_round([](loop_block &each) { return each.run_round(); });
    if (code.converges) {
      stall.end_round();
    }
  }
}

} // namespace

void loop_services::bad_access(loop_state *block, uint32_t thread, uint32_t local_top,
                               uint64_t address, uint64_t what) {
  auto &self = static_cast<loop_block &>(*block);
  const auto wanted = std::bit_cast<access>(what);
  self.fail(thread, wanted.line,
            access_failure(self.owner().memory(), {.block = block, .local_top = local_top}, address,
                           wanted));
}

const size_t loop_services::warp_stride = sizeof(lockstep);

void loop_services::record_poll(warp_state *warp, uint32_t lane, const std::byte *word,
                                uint32_t size) {
  static_cast<lockstep *>(warp)->spins.note_poll(lane, word, size);
}

void loop_services::fail(loop_state *block, uint32_t thread, uint32_t call_depth,
                         services::fault what, uint32_t line) {
  static_cast<loop_block &>(*block).fail(
      thread, line, fault_failure({.block = block, .call_depth = call_depth}, what));
}

void run_in_loops(launch &work, const loop_code &code) {
  work.spread(work.common_state().grid_dim.volume(), [&] { run_worker(work, code); });
}

} // namespace ptxrt::cpu
