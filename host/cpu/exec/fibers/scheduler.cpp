#include "cpu/exec/fibers/scheduler.hpp"

#include "cpu/abi/modes.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/exec/fibers/block.hpp"
#include "cpu/exec/resident_blocks.hpp"

#include <chrono>
#include <fmt/core.h>
#include <thread>
#include <utility>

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

/// The work of one host thread.
class fiber_scheduler {
public:
  fiber_scheduler(launch &work, check::launch_watch *watch)
      : shape_(work.common_state()),
        host_{work,
              fiber_pool(work.code().stack.native_bytes(shape_.local_limit), shape_.local_limit),
              watch},
        resident_(work, {.starts_at_once = is_simulated_},
                  [this] { return std::make_unique<block>(host_); }) {
    if (const std::optional<uint64_t> seed = modes::get().seed) {
      host_.chance.emplace(*seed, shape_.grid_id);
    }
    if (modes::get().check) {
      spins_.emplace(watch->context.spins);
    }
    time_ = shape_.grid_id << 32;
    services::simulate_time(is_simulated_ ? &time_ : nullptr);
  }

  ~fiber_scheduler() { services::simulate_time(nullptr); }

  void run() {
    while (!host_.work.is_over() && resident_.admit(room())) {
      const bool all_asleep = run_round();
      host_.stall.end_round();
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
  uint64_t room() const {
    const bool is_held_up = is_simulated_
                                ? rounds_since_end_ > long_stall_rounds
                                : std::chrono::steady_clock::now() - last_end_ > long_stall;
    return is_held_up ? most_resident_ : residency::usual(shape_.block_dim);
  }

  /// Returns whether all threads that can go on are asleep.
  bool run_round() {
    bool all_asleep = true;
    ++rounds_since_end_;
    has_changed_ = has_polled_ = has_polled_host_ = false;
    resident_.run_round([&](block &each) {
      const block::progress progress = each.run_round();
      all_asleep &= progress == block::progress::asleep;
      if (check::block_watch *watch = each.watch()) {
        has_changed_ |= std::exchange(watch->has_changed, false);
        has_polled_ |= std::exchange(watch->has_polled, false);
        has_polled_host_ |= std::exchange(watch->has_polled_host, false);
      }
      if (progress == block::progress::ended) {
        last_end_ = std::chrono::steady_clock::now();
        rounds_since_end_ = 0;
      }
      return progress != block::progress::ended;
    });
    return all_asleep;
  }

  void look_for_deadlock() {
    // The host may answer at any time. A block that can still start may set a flag.
    const bool may_admit = resident_.may_admit(most_resident_);
    const std::optional<check::spin_detector::finding> found = spins_->look(
        {has_changed_ || has_polled_host_ || may_admit, has_polled_, services::take_clock_read()},
        resident_.blocks());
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
  resident_blocks<block> resident_;
  bool has_changed_ = false;
  bool has_polled_ = false;
  bool has_polled_host_ = false;
  std::chrono::steady_clock::time_point last_end_ = std::chrono::steady_clock::now();
  uint64_t rounds_since_end_ = 0;
  uint64_t time_;
};

} // namespace

void run_on_fibers(launch &work) {
  std::optional<check::launch_watch> watch;
  if (modes::get().is_instrumented()) {
    watch.emplace(work);
  }
  work.spread(is_simulated() ? 1 : work.common_state().grid_dim.volume(),
              [&] { fiber_scheduler(work, watch ? &*watch : nullptr).run(); });
}

} // namespace ptxrt::cpu
