#include "cpu/exec/loops.hpp"

#include "cpu/exec/faults.hpp"
#include "cpu/exec/limits.hpp"
#include "cpu/exec/residency.hpp"
#include "cpu/exec/workers.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ptxrt::cpu {
namespace {

class loop_block : public loop_state {
public:
  loop_block(launch &owner, const loop_code &code)
      : loop_state{owner.common_state()}, owner_(owner), code_(code), shared_(shared_size),
        points_(block_dim.volume()),
        memory_(code.saved_bytes + local_stride(*this) * points_.size() + 1) {
    shared = shared_.data();
    local = memory_.data() + code.saved_bytes;
  }

  void start(uint64_t index) {
    block_idx = unflatten(index, grid_dim);
    multiprocessor = index % limits::multiprocessors;
    random = static_cast<uint32_t>(index);
    std::ranges::fill(shared_, std::byte{poison});
    std::ranges::fill(points_, start_point);
    outcome_ = 0;
  }

  /// Returns false once the block has ended.
  bool run_round() {
    const bool is_released = (outcome_ & some_yielded) == 0;
    if (is_released) {
      released = std::exchange(arrived, 0);
    }
    random = random * 1664525 + 1013904223;
    const uint32_t sitting_out = is_released ? 0 : outcome_ & some_wait;
    outcome_ = sitting_out | code_.run_round(this, memory_.data(), points_.data(),
                                             is_released ? start_point : code_.first_yield);
    return outcome_ != 0 && (outcome_ & one_failed) == 0;
  }

  launch &owner() const { return owner_; }

  void fail(uint32_t thread, uint32_t line, const failure &reason) {
    const std::string place = place_of(block_idx, unflatten(thread, block_dim), line);
    owner_.fail({reason.status, place + ": " + reason.detail});
  }

private:
  launch &owner_;
  const loop_code &code_;
  std::vector<std::byte> shared_;
  std::vector<resume_point> points_;
  mapping memory_;
  uint32_t outcome_ = 0;
};

/// The blocks of one host thread.
class loop_worker {
public:
  loop_worker(launch &work, const loop_code &code)
      : work_(work), code_(code), grid_(work.common_state().grid_dim.volume()),
        max_resident_(residency::most(work.common_state().block_dim, host_cores())) {}

  void run() {
    while (!work_.is_over()) {
      if ((resident_ == 0 || has_stalled()) && !start_block() && resident_ == 0) {
        return;
      }
      for (size_t index = resident_; index-- != 0;) {
        if (!blocks_[index]->run_round()) {
          std::swap(blocks_[index], blocks_[--resident_]);
        }
      }
    }
  }

private:
  using steady = std::chrono::steady_clock;

  /// Most blocks end sooner, and so never read the clock.
  static constexpr uint64_t rounds_between_clock_reads = 16;

  bool has_stalled() {
    if (resident_ == max_resident_ || ++rounds_ % rounds_between_clock_reads != 0) {
      return false;
    }
    const steady::time_point now = steady::now();
    if (rounds_ == rounds_between_clock_reads) {
      since_ = now;
    }
    return now - since_ > residency::least_stall;
  }

  /// Neighbouring blocks use neighbouring memory, so they are taken in batches. These shrink
  /// toward the grid's end, and never hold a block that would find no room beside those that wait.
  bool start_block() {
    if (next_ == batch_end_) {
      const uint64_t share = (grid_ - std::min(grid_, next_)) / (8 * host_cores());
      const uint64_t count = std::clamp<uint64_t>(share, 1, max_resident_ - resident_);
      next_ = work_.take_blocks(count);
      batch_end_ = next_ + count;
    }
    if (next_ >= grid_) {
      return false;
    }
    if (resident_ == blocks_.size()) {
      blocks_.push_back(std::make_unique<loop_block>(work_, code_));
    }
    blocks_[resident_++]->start(next_++);
    rounds_ = 0;
    return true;
  }

  launch &work_;
  const loop_code &code_;
  uint64_t grid_;
  uint64_t max_resident_;
  /// Blocks before `resident_` are running, and the rest are kept for reuse.
  std::vector<std::unique_ptr<loop_block>> blocks_;
  size_t resident_ = 0;
  uint64_t next_ = 0;
  uint64_t batch_end_ = 0;
  uint64_t rounds_ = 0; ///< Since a block last started.
  steady::time_point since_;
};

} // namespace

void loop_services::bad_access(loop_state *block, uint32_t thread, uint32_t local_top,
                               uint64_t address, uint64_t what) {
  auto &self = static_cast<loop_block &>(*block);
  const auto wanted = std::bit_cast<access>(what);
  self.fail(thread, wanted.line,
            access_failure(self.owner().memory(), {.block = block, .local_top = local_top}, address,
                           wanted));
}

void loop_services::fail(loop_state *block, uint32_t thread, uint32_t call_depth,
                         services::fault what, uint32_t line) {
  static_cast<loop_block &>(*block).fail(
      thread, line, fault_failure({.block = block, .call_depth = call_depth}, what));
}

void run_in_loops(launch &work, const loop_code &code) {
  work.spread(work.common_state().grid_dim.volume(), [&] { loop_worker(work, code).run(); });
}

} // namespace ptxrt::cpu
