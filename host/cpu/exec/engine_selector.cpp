#include "cpu/exec/engine_selector.hpp"

#include "cpu/abi/modes.hpp"
#include "cpu/exec/failure.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::cpu {
namespace {

using namespace std::chrono_literals;

// About where the better code saves what it costs to make.
constexpr uint64_t least_threads_for_loops = 4096;
constexpr uint64_t least_threads_to_optimize = 65536;
constexpr auto most_time_on_quick_code = 50ms;

constexpr auto engine_names = std::to_array<std::string_view>({"quick", "optimized", "loops"});

std::optional<engine> forced_engine() {
  const char *name = std::getenv("PTXRT_CPU_ENGINE");
  if (name == nullptr || *name == '\0') {
    return std::nullopt;
  }
  const auto *found = std::ranges::find(engine_names, name);
  if (found == engine_names.end()) {
    throw failure{
        cu::result::invalid_value,
        fmt::format("PTXRT_CPU_ENGINE is '{}', and must be quick, optimized or loops", name)};
  }
  return static_cast<engine>(found - engine_names.begin());
}

} // namespace

kernel_engines::variant &kernel_engines::variant_for(const loop_shape &shape) {
  const dim3 block = shape.common.block_dim;
  return variants_[{block.x, block.y, block.z, shape.has_dynamic_shared}];
}

kernel_engines::choice kernel_engines::make(const loop_shape &shape) {
  static const std::optional<engine> forced = forced_engine();
  variant &known = variant_for(shape);
  const auto is_repaid = [&](engine kind, uint64_t least_threads) {
    // A grid's count of threads may not fit 64 bits.
    const uint64_t blocks = std::min(shape.common.grid_dim.volume(), least_threads);
    return forced ? *forced >= kind
                  : blocks * shape.common.block_dim.volume() >= least_threads ||
                        known.time_on_fibers > most_time_on_quick_code;
  };

  if (!known.loops && may_suit_loops_ && !modes::get().is_instrumented() &&
      is_repaid(engine::loops, least_threads_for_loops)) {
    known.loops = code_.loops(index_, shape);
    may_suit_loops_ = known.loops.has_value();
  }
  if (known.loops) {
    return {.kind = engine::loops, .loops = &*known.loops};
  }
  const bool is_quick =
      optimized_ == nullptr && !is_repaid(engine::optimized, least_threads_to_optimize);
  device_function &entry = is_quick ? quick_ : optimized_;
  if (entry == nullptr) {
    entry = code_.entry(index_, calls_indirectly_,
                        is_quick ? lower::back_end::quick : lower::back_end::optimizing);
  }
  return {is_quick ? engine::quick : engine::optimized, entry};
}

kernel_engines::choice kernel_engines::choose(const loop_shape &shape) {
  static const bool traces = number_from_environment("PTXRT_CPU_TRACE", 1) == 1;
  const std::scoped_lock lock(mutex_);
  const choice made = make(shape);
  if (traces) {
    fmt::print(stderr, "ptxrt: kernel '{}' runs on the {} engine\n", name_,
               engine_names[static_cast<size_t>(made.kind)]);
  }
  return made;
}

void kernel_engines::note_run(const loop_shape &shape, std::chrono::nanoseconds time) {
  const std::scoped_lock lock(mutex_);
  variant_for(shape).time_on_fibers += time;
}

} // namespace ptxrt::cpu
