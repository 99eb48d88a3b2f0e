#include "cpu/exec/fibers/scheduler.hpp"

#include "cpu/exec/device_clock.hpp"
#include "cpu/exec/fibers/block.hpp"
#include "cpu/exec/resident_blocks.hpp"

#include <thread>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

// Fibers are expensive, so more than the usual number of blocks start only when none has ended for
// this long.
constexpr auto long_stall = 250ms;
constexpr uint64_t long_stall_rounds = 256;

constexpr std::chrono::nanoseconds idle_pause = 50us;

/// Runs blocks on one host thread until the grid has none left.
class fiber_scheduler {
public:
  fiber_scheduler(launch &work, launch_observer *observer)
      : is_deterministic_(work.mode().is_deterministic()), is_full_(work.mode().is_fully_resident),
        shape_(work.common_state()),
        worker_{work,
                fiber_pool(work.code().stack.native_bytes(work.lowered, shape_.local_limit),
                           shape_.local_limit),
                observer == nullptr ? nullptr : observer->observe_worker()},
        resident_(work, {.starts_at_once = is_deterministic_},
                  [this] { return std::make_unique<block>(worker_); }) {
    if (const std::optional<uint64_t> seed = work.mode().seed) {
      worker_.rng.emplace(*seed, shape_.grid_id);
    }
    device_clock::simulated = is_deterministic_ ? &time_ : nullptr;
  }

  ~fiber_scheduler() { device_clock::simulated = nullptr; }

  void run() {
    while (!worker_.launch.is_over() && resident_.admit(resident_limit())) {
      const bool all_asleep = run_round();
      worker_.stall.end_round();
      census_.poll([&](thread_groups &groups) {
        for (const std::unique_ptr<block> &each : resident_.blocks()) {
          each->add_threads_to(groups, &fiber::pause_line);
        }
      });
      time_ += all_asleep ? idle_pause.count() : simulated_round;
      // Simulated time needs no real pause, unless the kernel may be waiting for the host.
      if (all_asleep && (!is_deterministic_ || worker_.has_read_host_memory)) {
        std::this_thread::sleep_for(idle_pause);
      }
      if (worker_.observer) {
        worker_.reports_switches =
            worker_.observer->end_round(resident_.blocks(), resident_.may_admit(max_resident_));
      }
    }
  }

private:
  uint64_t resident_limit() const {
    const bool is_stalled = is_deterministic_
                                ? rounds_since_end_ > long_stall_rounds
                                : std::chrono::steady_clock::now() - last_end_ > long_stall;
    return is_stalled || is_full_ ? max_resident_ : residency::usual_blocks(shape_.block_dim);
  }

  /// Returns whether all threads that can continue are asleep.
  bool run_round() {
    bool all_asleep = true;
    ++rounds_since_end_;
    worker_.has_read_host_memory = false;
    resident_.run_round([&](block &each) {
      const block::progress progress = each.run_round();
      all_asleep &= progress == block::progress::asleep;
      if (progress == block::progress::ended) {
        last_end_ = std::chrono::steady_clock::now();
        rounds_since_end_ = 0;
      }
      return progress != block::progress::ended;
    });
    return all_asleep;
  }

  const bool is_deterministic_;
  const bool is_full_;
  const block_state &shape_;
  const uint64_t max_resident_ =
      is_full_ ? limits::multiprocessors * residency::blocks_per_multiprocessor(shape_.block_dim)
               : residency::max_blocks(shape_.block_dim, is_deterministic_ ? 1 : host_cores());
  census_taker census_;
  worker worker_;
  resident_blocks<block> resident_;
  std::chrono::steady_clock::time_point last_end_ = std::chrono::steady_clock::now();
  uint64_t rounds_since_end_ = 0;
  uint64_t time_ = shape_.grid_id << 32;
};

} // namespace

void run_on_fibers(launch &work, context_observer *observer) {
  const auto start = std::chrono::steady_clock::now();
  const std::unique_ptr<launch_observer> observing =
      observer == nullptr ? nullptr : observer->observe_launch(work);
  work.run_on_workers(work.mode().is_deterministic() ? 1 : work.common_state().grid_dim.volume(),
                      [&] { fiber_scheduler(work, observing.get()).run(); });
  work.code().engines->add_fiber_time(work.shape(), std::chrono::steady_clock::now() - start);
}

} // namespace ptxrt::cpu
