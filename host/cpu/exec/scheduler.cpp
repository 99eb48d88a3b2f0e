#include "cpu/exec/scheduler.hpp"

#include "cpu/exec/block.hpp"

#include <chrono>
#include <thread>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

// A host thread runs one block at a time. If none ends for a while it takes on another, as a GPU
// has many resident: the first may be waiting for it, or hanging while it has something to print.
constexpr auto stall = 5ms;
constexpr uint64_t max_resident_threads = 8192;
constexpr uint64_t warp_size = 32;

constexpr auto idle_pause = 50us;

void take_turns(launch &work) {
  const block_state &common = work.common_state();
  fiber_pool fibers(work.code().stack.native_bytes(common.local_limit), common.local_limit);
  const uint64_t max_resident =
      max_resident_threads / std::max(common.block_dim.volume(), warp_size);
  // Blocks before `resident` are running, and the rest are kept for reuse.
  std::vector<std::unique_ptr<block>> blocks;
  size_t resident = 0;
  auto last_start = std::chrono::steady_clock::now();

  while (!work.is_over()) {
    const auto now = std::chrono::steady_clock::now();
    if (resident == 0 || (resident < max_resident && now - last_start > stall)) {
      last_start = now;
      if (const uint64_t index = work.take_blocks(1); index < common.grid_dim.volume()) {
        if (resident == blocks.size()) {
          blocks.push_back(std::make_unique<block>(work, fibers));
        }
        blocks[resident++]->start(index);
      } else if (resident == 0) {
        return;
      }
    }

    bool all_asleep = true;
    for (size_t index = resident; index-- != 0;) {
      const block::progress progress = blocks[index]->run_round();
      all_asleep &= progress == block::progress::asleep;
      if (progress == block::progress::ended) {
        std::swap(blocks[index], blocks[--resident]);
      }
    }
    if (all_asleep) {
      std::this_thread::sleep_for(idle_pause);
    }
  }
}

} // namespace

void run_on_fibers(launch &work) {
  work.spread(work.common_state().grid_dim.volume(), [&] { take_turns(work); });
}

} // namespace ptxrt::cpu
