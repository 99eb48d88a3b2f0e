#include "cpu/exec/engine_selector.hpp"

#include "cpu/exec/failure.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

// Roughly where the faster code saves the time that it takes to compile.
constexpr uint64_t min_threads_for_loops = 4096;
constexpr uint64_t min_threads_to_optimize = 65536;
constexpr auto max_time_on_quick_code = 50ms;

} // namespace

engine_selector::variant &engine_selector::variant_for(const loop_shape &shape) {
  const dim3 block = shape.common.block_dim;
  return variants_[{block.x, block.y, block.z, shape.has_dynamic_shared}];
}

engine_selector::choice engine_selector::choose_locked(const loop_shape &shape) {
  variant &known = variant_for(shape);
  const auto is_worthwhile = [&](engine kind, uint64_t min_threads) {
    // A grid's count of threads may not fit 64 bits.
    const uint64_t blocks = std::min(shape.common.grid_dim.volume(), min_threads);
    return mode_.forced_engine ? *mode_.forced_engine >= kind
                               : blocks * shape.common.block_dim.volume() >= min_threads ||
                                     known.time_on_fibers > max_time_on_quick_code;
  };

  if (!known.loops && may_suit_loops_ && is_worthwhile(engine::loops, min_threads_for_loops)) {
    known.loops = code_.loops(index_, shape);
    may_suit_loops_ = known.loops.has_value();
  }
  if (known.loops) {
    return {.kind = engine::loops, .loops = &*known.loops};
  }
  const bool is_quick =
      optimized_ == nullptr && !is_worthwhile(engine::optimized, min_threads_to_optimize);
  device_function &entry = is_quick ? quick_ : optimized_;
  if (entry == nullptr) {
    entry = code_.entry(index_, calls_indirectly_,
                        is_quick ? lower::back_end::quick : lower::back_end::optimizing);
  }
  return {is_quick ? engine::quick : engine::optimized, entry};
}

const lower::lowered_kernel &engine_selector::lowered() try {
  const std::scoped_lock lock(mutex_);
  if (!lowered_) {
    lowered_ = code_.lower_kernel(index_);
  }
  return *lowered_;
} catch (const ptx::error &problem) {
  throw failure{cu::result::invalid_ptx, problem.what()};
}

engine_selector::choice engine_selector::choose(const loop_shape &shape) try {
  const std::scoped_lock lock(mutex_);
  const choice chosen = choose_locked(shape);
  if (mode_.trace) {
    fmt::print(stderr, "ptxrt: kernel '{}' runs on the {} engine\n", name_,
               engine_names[static_cast<size_t>(chosen.kind)]);
  }
  return chosen;
} catch (const ptx::error &problem) {
  throw failure{cu::result::invalid_ptx, problem.what()};
}

void engine_selector::add_fiber_time(const loop_shape &shape, std::chrono::nanoseconds time) {
  const std::scoped_lock lock(mutex_);
  variant_for(shape).time_on_fibers += time;
}

} // namespace ptxrt::cpu
