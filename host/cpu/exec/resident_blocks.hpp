// The blocks that one host thread keeps resident, on any engine.
//
// A host thread starts with one block. If that runs for long, it starts another, as a GPU has many
// resident: the first may be waiting for the second, or hang while the second has output.
#pragma once

#include "cpu/abi/limits.hpp"
#include "cpu/exec/launch.hpp"

#include <algorithm>
#include <chrono>

namespace ptxrt::cpu {

struct residency {
  static constexpr uint64_t usual_blocks(dim3 block) {
    return 8192 / std::max<uint64_t>(block.volume(), 32);
  }

  /// Together, the host threads can hold a grid that is sized for a grid-wide barrier: two blocks
  /// for each SM, or one if they are large.
  static constexpr uint64_t max_blocks(dim3 block, uint64_t host_threads) {
    const uint64_t total = limits::multiprocessors * (block.volume() <= 512 ? 2 : 1);
    return std::max(usual_blocks(block), (total + host_threads - 1) / host_threads);
  }

  /// The blocks that one SM of an H100 holds, if registers and shared memory set no limit.
  static constexpr uint64_t blocks_per_multiprocessor(dim3 block) {
    return std::min<uint64_t>(limits::multiprocessor_blocks,
                              limits::multiprocessor_threads / ((block.volume() + 31) / 32 * 32));
  }

  /// A block is timed from the first clock read after its start. So its setup does not count as a
  /// stall, and most short blocks never cause a read.
  uint64_t rounds_between_clock_reads = 1;
  /// Neighbouring blocks use neighbouring memory, which matters where blocks are quick.
  bool takes_batches = false;
  bool starts_at_once = false; ///< Without a stall, so that the host's speed has no effect.
};

template <class Block> class resident_blocks {
public:
  resident_blocks(launch &work, residency policy, std::function<std::unique_ptr<Block>()> make)
      : work_(work), grid_(work.common_state().grid_dim.volume()), policy_(policy),
        make_(std::move(make)) {}

  /// Starts blocks if it is time to, until `limit` are resident. Returns false when none is left.
  bool admit(uint64_t limit) {
    if (may_admit(limit)) {
      for (uint64_t left = blocks_to_start(); left != 0 && may_admit(limit); --left) {
        start_next(capacity(limit) - count_);
      }
    }
    return count_ != 0;
  }

  /// `run_block` runs a round of one block, and returns false once that has ended.
  template <class Round> void run_round(Round run_block) {
    for (size_t index = count_; index-- != 0 && !work_.is_over();) {
      if (!run_block(*blocks_[index])) {
        retire(index);
      }
    }
    if (++rounds_ == policy_.rounds_between_clock_reads && count_ != 0) {
      newest_since_ = steady::now();
      std::replace(timed_since_.begin(), timed_since_.begin() + count_, untimed, newest_since_);
    }
  }

  std::span<const std::unique_ptr<Block>> blocks() const { return {blocks_.data(), count_}; }
  /// Whether `admit` may yet start a block while none ends.
  bool may_admit(uint64_t limit) const { return has_more_ && count_ < capacity(limit); }

private:
  using steady = std::chrono::steady_clock;

  static constexpr steady::duration min_stall = std::chrono::milliseconds(5);
  static constexpr steady::time_point untimed = steady::time_point::max();

  uint64_t capacity(uint64_t limit) const {
    return work_.cooperative_share() != 0 ? work_.cooperative_share() : limit;
  }

  /// One block for each stall interval that has passed. A long round may span many.
  uint64_t blocks_to_start() const {
    if (policy_.starts_at_once || work_.cooperative_share() != 0) {
      return grid_ + 1;
    }
    if (count_ == 0) {
      return 1;
    }
    if (rounds_ == 0 || rounds_ % policy_.rounds_between_clock_reads != 0) {
      return 0;
    }
    // Where blocks just take long, more of them would only crowd the cache.
    const uint64_t stalls = (steady::now() - newest_since_) /
                            std::max(min_stall, 2 * min_duration_.value_or(steady::duration{}));
    // The other host threads must keep their share of a small grid.
    const uint64_t share = grid_ / host_cores();
    return std::min(stalls, share > count_ ? share - count_ : 1);
  }

  /// Batches shrink toward the grid's end, and never exceed `room`: the resident blocks may be
  /// waiting for any block of the batch.
  void start_next(uint64_t room) {
    if (next_ == batch_end_) {
      const uint64_t share = (grid_ - next_) / (8 * host_cores());
      const uint64_t count = policy_.takes_batches ? std::clamp<uint64_t>(share, 1, room) : 1;
      next_ = work_.take_blocks(count);
      batch_end_ = next_ + count;
    }
    has_more_ = next_ < grid_;
    if (!has_more_) {
      return;
    }
    if (count_ == blocks_.size()) {
      blocks_.push_back(make_());
      timed_since_.emplace_back();
    }
    timed_since_[count_] = untimed;
    blocks_[count_++]->start(next_++);
    rounds_ = 0;
  }

  void retire(size_t index) {
    const steady::time_point since = timed_since_[index];
    const steady::duration duration = since == untimed ? steady::duration{} : steady::now() - since;
    min_duration_ = std::min(duration, min_duration_.value_or(duration));
    --count_;
    std::swap(blocks_[index], blocks_[count_]);
    timed_since_[index] = timed_since_[count_];
  }

  launch &work_;
  const uint64_t grid_;
  const residency policy_;
  std::function<std::unique_ptr<Block>()> make_;
  std::vector<std::unique_ptr<Block>> blocks_; ///< Those from `count_` on are kept for reuse.
  std::vector<steady::time_point> timed_since_;
  size_t count_ = 0;
  uint64_t next_ = 0;
  uint64_t batch_end_ = 0;
  bool has_more_ = true;
  uint64_t rounds_ = 0; ///< Since a block last started.
  steady::time_point newest_since_;
  std::optional<steady::duration> min_duration_;
};

} // namespace ptxrt::cpu
