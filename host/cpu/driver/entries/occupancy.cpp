// Entry points that say how many blocks an H100 would hold at once. Registers never limit that,
// as there are none to count.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/device_attributes.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/library.hpp"

#include <algorithm>
#include <bit>

using namespace ptxrt;
using namespace ptxrt::cpu;

namespace {

constexpr size_t warp_size = 32;
constexpr size_t shared_granule = 128;

/// The smallest shared memory carveout that holds this many bytes.
size_t carveout_for(size_t bytes) {
  constexpr auto sizes_in_kib = std::to_array<size_t>({8, 16, 32, 64, 100, 132, 164, 196, 228});
  static_assert(sizes_in_kib.back() << 10 == limits::shared + limits::reserved_shared);
  return *std::ranges::find_if(sizes_in_kib, [&](size_t size) { return size << 10 >= bytes; })
         << 10;
}

/// The resources of a kernel, copied so that no lock is held while the caller's function runs.
struct footprint {
  footprint(context &current, cu::function handle) {
    const std::shared_ptr<kernel> code = find_function(current, handle);
    const std::scoped_lock lock(current.mutex);
    max_threads = code->max_block_threads();
    static_shared = code->shared.static_size;
    max_dynamic_shared = code->max_dynamic_shared;
    percent_shared = code->carveout < 0 ? 100 : code->carveout;
  }

  size_t blocks(size_t threads, size_t dynamic_shared) const {
    if (threads > max_threads || dynamic_shared > max_dynamic_shared) {
      return 0;
    }
    const size_t each =
        ptx::align_up(static_shared + dynamic_shared + limits::reserved_shared, shared_granule);
    const size_t preferred = (limits::shared + limits::reserved_shared) * percent_shared / 100;
    return std::min({size_t{limits::multiprocessor_blocks},
                     limits::multiprocessor_threads / ptx::align_up(threads, warp_size),
                     carveout_for(std::max(preferred, each)) / each});
  }

  size_t max_threads;
  size_t static_shared;
  size_t max_dynamic_shared;
  size_t percent_shared;
};

} // namespace

cu::result cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, cu::function handle,
                                                                int threads, size_t dynamic_shared,
                                                                unsigned flags) {
  return entry([&](context &current) {
    require(threads > 0 && flags <= cu::occupancy_without_caching_override);
    out(blocks) = static_cast<int>(footprint(current, handle).blocks(threads, dynamic_shared));
  });
}

cu::result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cu::function handle,
                                                       int threads, size_t dynamic_shared) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, handle, threads,
                                                              dynamic_shared, 0);
}

/// The largest block among those that keep the most threads resident.
cu::result cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, cu::function handle,
                                                     cu::shared_size_function shared_for,
                                                     size_t dynamic_shared, int limit,
                                                     unsigned flags) {
  return entry([&](context &current) {
    require(grid != nullptr && block != nullptr && limit >= 0 &&
            flags <= cu::occupancy_without_caching_override);
    const footprint code(current, handle);
    *grid = *block = 0;
    size_t max_resident = 0;
    for (size_t threads = limit == 0 ? code.max_threads : std::min<size_t>(limit, code.max_threads);
         threads != 0; threads = (threads - 1) / warp_size * warp_size) {
      const size_t blocks = code.blocks(
          threads, shared_for == nullptr ? dynamic_shared : shared_for(static_cast<int>(threads)));
      if (blocks * threads > max_resident) {
        max_resident = blocks * threads;
        *block = static_cast<int>(threads);
        *grid = static_cast<int>(blocks * limits::multiprocessors);
      }
    }
  });
}

cu::result cuOccupancyMaxPotentialBlockSize(int *grid, int *block, cu::function handle,
                                            cu::shared_size_function shared_for,
                                            size_t dynamic_shared, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, handle, shared_for, dynamic_shared,
                                                   limit, 0);
}

cu::result cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, cu::function handle, int blocks,
                                                   int threads) {
  return entry([&](context &current) {
    require(blocks > 0 && threads > 0);
    const footprint code(current, handle);
    const auto fits = [&](size_t dynamic) {
      return code.blocks(threads, dynamic) >= static_cast<size_t>(blocks);
    };
    require(fits(0));
    size_t largest = 0;
    for (size_t step = std::bit_floor(limits::shared); step != 0; step /= 2) {
      largest += fits(largest + step) ? step : 0;
    }
    out(bytes) = largest;
  });
}
