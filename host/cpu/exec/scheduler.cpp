#include "cpu/exec/scheduler.hpp"

#include "cpu/check/block_watch.hpp"
#include "cpu/exec/block.hpp"
#include "cpu/exec/modes.hpp"

#include <chrono>
#include <fmt/core.h>
#include <thread>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

// A host thread runs one block at a time. If none ends for a while it takes on another, as a GPU
// has many resident: the first may be waiting for it, or hanging while it has something to print.
constexpr std::chrono::nanoseconds least_stall = 5ms;
constexpr uint64_t max_resident_threads = 8192;
constexpr uint64_t warp_size = 32;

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
      time_ += all_asleep ? idle_pause.count() : simulated_round;
      if (all_asleep && (!is_simulated_ || has_polled_host_)) {
        std::this_thread::sleep_for(idle_pause);
      }
      if (spins_) {
        host_.watch->context.to_host.deliver_overdue();
        look_for_deadlock();
      }
    }
  }

private:
  /// Starts the blocks that are due. Returns false when there is nothing left to run.
  bool admit() {
    const uint64_t most = max_resident_threads / std::max(shape_.block_dim.volume(), warp_size);
    const auto now = std::chrono::steady_clock::now();
    // Where blocks just take long, more of them would only crowd the cache.
    const auto stall = std::max(least_stall, 2 * shortest_life_.value_or(0ns));
    while (has_more_ &&
           (count_ == 0 || (count_ < most && (is_simulated_ || now - last_start_ > stall)))) {
      last_start_ = now;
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
    has_changed_ = has_polled_host_ = false;
    for (size_t index = count_; index-- != 0 && !host_.work.is_over();) {
      const block::progress progress = blocks_[index]->run_round();
      all_asleep &= progress == block::progress::asleep;
      if (check::block_watch *watch = blocks_[index]->watch()) {
        has_changed_ |= std::exchange(watch->has_changed, false);
        has_polled_host_ |= std::exchange(watch->has_polled_host, false);
      }
      if (progress == block::progress::ended) {
        const auto life = std::chrono::steady_clock::now() - blocks_[index]->started_at;
        shortest_life_ = std::min(life, shortest_life_.value_or(life));
        std::swap(blocks_[index], blocks_[--count_]);
      }
    }
    return all_asleep;
  }

  void look_for_deadlock() {
    // The host may answer at any time.
    const std::optional<std::string> groups =
        spins_->find_deadlock(has_changed_ || has_polled_host_, {blocks_.data(), count_});
    host_.spin_period = spins_->period();
    if (groups) {
      const uint64_t volume = shape_.grid_dim.volume();
      const uint64_t waiting = volume - std::min(volume, host_.work.take_blocks(0));
      host_.watch->report(
          cu::result::unknown,
          "deadlock; every thread waits, or spins on memory that cannot change",
          *groups + (waiting == 0
                         ? ""
                         : fmt::format("  {} more blocks wait for these to end\n", waiting)));
    }
  }

  const bool is_simulated_ = is_simulated();
  const block_state &shape_;
  worker host_;
  std::optional<check::spin_detector> spins_;
  std::vector<std::unique_ptr<block>> blocks_; ///< Those from `count_` on are kept for reuse.
  size_t count_ = 0;
  bool has_more_ = true;
  bool has_changed_ = false;
  bool has_polled_host_ = false;
  std::chrono::steady_clock::time_point last_start_;
  std::optional<std::chrono::nanoseconds> shortest_life_;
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
