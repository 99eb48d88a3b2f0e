#include "cpu/exec/scheduler.hpp"

#include "cpu/check/block_watch.hpp"
#include "cpu/exec/block.hpp"
#include "cpu/exec/modes.hpp"
#include "cpu/exec/residency.hpp"
#include "cpu/exec/workers.hpp"

#include <chrono>
#include <fmt/core.h>
#include <thread>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

/// Fibers are dear, so more than the usual number of blocks start only when none has ended for
/// long.
constexpr auto long_stall = 250ms;
constexpr uint64_t long_stall_rounds = 256;

constexpr std::chrono::nanoseconds idle_pause = 50us;

/// `--seed` and `--stats` must repeat, so they get one host thread and a clock that counts rounds.
bool is_simulated() { return modes::get().seed || modes::get().stats; }

/// The blocks that one host thread runs.
class resident_blocks {
public:
  resident_blocks(launch &work, check::launch_watch *watch)
      : shape_(work.common_state()),
        host_{work,
              fiber_pool(work.code().stack.native_bytes(shape_.local_limit), shape_.local_limit),
              watch} {
    if (const std::optional<uint64_t> seed = modes::get().seed) {
      host_.chance.emplace(*seed, shape_.grid_id);
    }
    if (modes::get().check) {
      spins_.emplace(watch->context.spins);
    }
    time_ = shape_.grid_id << 32;
    services::simulate_time(is_simulated_ ? &time_ : nullptr);
  }

  ~resident_blocks() { services::simulate_time(nullptr); }

  void run() {
    while (!host_.work.is_over() && admit()) {
      const bool all_asleep = run_round();
      // A block's first round makes its fibers. If that counted as a stall, it would start another.
      if (last_start_ == std::chrono::steady_clock::time_point::max()) {
        last_start_ = std::chrono::steady_clock::now();
      }
      time_ += all_asleep ? idle_pause.count() : simulated_round;
      if (all_asleep && (!is_simulated_ || has_polled_host_)) {
        std::this_thread::sleep_for(idle_pause);
      }
      if (spins_) {
        host_.watch->context.to_host.deliver_overdue();
        host_.watch->end_round();
        look_for_deadlock();
      }
    }
  }

private:
  /// Starts the blocks that are due. Returns false when there is nothing left to run.
  bool admit() {
    const auto now = std::chrono::steady_clock::now();
    const bool is_held_up =
        is_simulated_ ? rounds_since_end_ > long_stall_rounds : now - last_end_ > long_stall;
    const uint64_t most = is_held_up ? most_resident_ : residency::usual(shape_.block_dim);
    // Where blocks just take long, more of them would only crowd the cache.
    const auto stall = std::max(residency::least_stall, 2 * shortest_life_.value_or(0ns));
    while (has_more_ &&
           (count_ == 0 || (count_ < most && (is_simulated_ || now - stall > last_start_)))) {
      last_start_ = std::chrono::steady_clock::time_point::max();
      const uint64_t index = host_.work.take_blocks(1);
      has_more_ = index < shape_.grid_dim.volume();
      if (has_more_) {
        if (count_ == blocks_.size()) {
          blocks_.push_back(std::make_unique<block>(host_));
        }
        blocks_[count_]->started_at = now;
        blocks_[count_++]->start(index);
      }
    }
    return count_ != 0;
  }

  /// Returns whether all threads that can go on are asleep.
  bool run_round() {
    bool all_asleep = true;
    ++rounds_since_end_;
    has_changed_ = has_polled_ = has_polled_host_ = false;
    for (size_t index = count_; index-- != 0 && !host_.work.is_over();) {
      const block::progress progress = blocks_[index]->run_round();
      all_asleep &= progress == block::progress::asleep;
      if (check::block_watch *watch = blocks_[index]->watch()) {
        has_changed_ |= std::exchange(watch->has_changed, false);
        has_polled_ |= std::exchange(watch->has_polled, false);
        has_polled_host_ |= std::exchange(watch->has_polled_host, false);
      }
      if (progress == block::progress::ended) {
        last_end_ = std::chrono::steady_clock::now();
        rounds_since_end_ = 0;
        const auto life = last_end_ - blocks_[index]->started_at;
        shortest_life_ = std::min(life, shortest_life_.value_or(life));
        std::swap(blocks_[index], blocks_[--count_]);
      }
    }
    return all_asleep;
  }

  void look_for_deadlock() {
    // The host may answer at any time. A block that can still start may set a flag.
    const bool may_admit = has_more_ && count_ < most_resident_;
    const std::optional<check::spin_detector::finding> found = spins_->look(
        {has_changed_ || has_polled_host_ || may_admit, has_polled_, services::take_clock_read()},
        {blocks_.data(), count_});
    host_.spin_period = spins_->period();
    if (!found) {
      return;
    }
    const uint64_t volume = shape_.grid_dim.volume();
    const uint64_t waiting = volume - std::min(volume, host_.work.take_blocks(0));
    const std::string details =
        found->groups + (waiting == 0
                             ? ""
                             : fmt::format("  {} more blocks wait for these to end; a GPU may "
                                           "have more resident than the CPU device\n",
                                           waiting));
    if (found->is_certain) {
      host_.watch->report(cu::result::unknown,
                          "deadlock; every thread waits, or spins on memory that cannot change",
                          details);
    } else {
      host_.watch->warn(
          "this may be a deadlock; threads have polled for seconds, and nothing was stored",
          details);
    }
  }

  const bool is_simulated_ = is_simulated();
  const block_state &shape_;
  const uint64_t most_resident_ =
      residency::most(shape_.block_dim, is_simulated_ ? 1 : host_cores());
  worker host_;
  std::optional<check::spin_detector> spins_;
  std::vector<std::unique_ptr<block>> blocks_; ///< Those from `count_` on are kept for reuse.
  size_t count_ = 0;
  bool has_more_ = true;
  bool has_changed_ = false;
  bool has_polled_ = false;
  bool has_polled_host_ = false;
  std::chrono::steady_clock::time_point last_start_;
  std::optional<std::chrono::nanoseconds> shortest_life_;
  std::chrono::steady_clock::time_point last_end_ = std::chrono::steady_clock::now();
  uint64_t rounds_since_end_ = 0;
  uint64_t time_;
};

} // namespace

void run_on_fibers(launch &work) {
  std::optional<check::launch_watch> watch;
  if (modes::get().is_watched()) {
    watch.emplace(work);
  }
  work.spread(is_simulated() ? 1 : work.common_state().grid_dim.volume(),
              [&] { resident_blocks(work, watch ? &*watch : nullptr).run(); });
}

} // namespace ptxrt::cpu
