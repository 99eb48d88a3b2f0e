#include "cpu/exec/loop_engine.hpp"

#include "cpu/exec/faults.hpp"
#include "cpu/exec/lockstep.hpp"
#include "cpu/exec/resident_blocks.hpp"
#include "cpu/exec/thread_groups.hpp"

#include <utility>

namespace ptxrt::cpu {
namespace {

class loop_block : public loop_state {
public:
  loop_block(launch &work, const loop_code &code, stall_detector &stall)
      : loop_state{work.common_state()}, launch_(work), stall_(stall), code_(code),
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
    const uint32_t still_at_barrier = is_released ? 0 : outcome_ & any_at_barrier;
    const uint32_t min_point = is_released ? start_point : code_.first_yield;
    outcome_ =
        still_at_barrier | (code_.converges ? run_in_lockstep(min_point) : run_from(min_point));
    return outcome_ != 0 && (outcome_ & any_failed) == 0;
  }

  const address_space &memory() const { return launch_.memory; }

  void fail(uint32_t thread, uint32_t line, const failure &reason) {
    launch_.fail(locate_failure(reason, launch_.code(), block_idx, unflatten(thread, block_dim),
                                {&line, 1}));
  }

  void add_threads_to(thread_groups &groups) const {
    for (size_t thread = 0; thread < points_.size(); ++thread) {
      if (const resume_point point = points_[thread]; point > start_point) {
        const uint32_t line = code_.lines[point];
        groups.add(launch_.code(), block_idx, unflatten(thread, block_dim),
                   {line != 0 ? line : launch_.code().source->line},
                   point < code_.first_yield ? "at a barrier" : in_a_loop);
      }
    }
  }

private:
  uint32_t run_from(uint32_t min_point) {
    return code_.run_round(this, memory_.data(), points_.data(), min_point);
  }

  uint32_t run_in_lockstep(uint32_t min_point) {
    bool has_work = min_point == start_point;
    for (lockstep &each : warps_) {
      has_work |= std::exchange(each.yielded, 0) != 0;
      each.ready = ~each.waiting;
    }
    first_thread = 0;
    end_thread = points_.size();
    uint32_t outcome = has_work ? run_from(min_point) : 0;
    uint32_t unfinished = 0;
    for (lockstep &each : warps_) {
      const size_t first_lane = (&each - warps_.data()) * 32;
      while ((outcome & any_failed) == 0 && each.release(each.yielded, stall_)) {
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

  launch &launch_;
  stall_detector &stall_;
  const loop_code &code_;
  std::vector<std::byte> shared_;
  std::vector<resume_point> points_;
  std::vector<lockstep> warps_;
  mapping memory_;
  uint32_t outcome_ = 0;
};

void run_worker(launch &work, const loop_code &code) {
  const uint64_t max_resident = residency::max_blocks(work.common_state().block_dim, host_cores());
  stall_detector stall(work.stalls);
  census_taker census;
  resident_blocks<loop_block> resident(
      work, {.rounds_between_clock_reads = 16, .takes_batches = true},
      [&] { return std::make_unique<loop_block>(work, code, stall); });
  while (!work.is_over() && resident.admit(max_resident)) {
    resident.run_round([](loop_block &each) { return each.run_round(); });
    census.poll([&](thread_groups &groups) {
      for (const std::unique_ptr<loop_block> &each : resident.blocks()) {
        each->add_threads_to(groups);
      }
    });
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
  self.fail(
      thread, wanted.line,
      access_failure(self.memory(), {.block = block, .local_top = local_top}, address, wanted));
}

const size_t loop_services::warp_stride = sizeof(lockstep);

void loop_services::record_poll(warp_state *warp, uint32_t lane, const std::byte *word,
                                uint32_t size) {
  static_cast<lockstep *>(warp)->spins.record_poll(lane, word, size);
}

void loop_services::fail(loop_state *block, uint32_t thread, uint32_t call_depth,
                         services::fault what, uint32_t line) {
  static_cast<loop_block &>(*block).fail(
      thread, line, fault_failure({.block = block, .call_depth = call_depth}, what));
}

void run_in_loops(launch &work) {
  work.run_on_workers(work.common_state().grid_dim.volume(),
                      [&] { run_worker(work, *work.compiled().loops); });
}

} // namespace ptxrt::cpu
