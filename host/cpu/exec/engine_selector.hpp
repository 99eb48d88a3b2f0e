// Chooses the engine for each launch of one kernel, and caches the code. Any thread may use it.
#pragma once

#include "cpu/lower/compile.hpp"

#include <chrono>
#include <map>
#include <mutex>

namespace ptxrt::cpu {

class engine_selector {
public:
  struct choice {
    engine kind;
    device_function entry = nullptr; ///< For the fibers.
    const loop_code *loops = nullptr;
  };

  engine_selector(lower::compiled_module &code, const modes &mode, std::string_view name,
                  size_t index, bool calls_indirectly, bool is_unbounded)
      : code_(code), mode_(mode), name_(name), index_(index), calls_indirectly_(calls_indirectly),
        may_suit_loops_(!is_unbounded && !mode.is_instrumented()) {}

  /// Lowers the kernel at the first call, which must come before `choose`. Throws a `failure`.
  const lower::lowered_kernel &lowered();
  /// Compiles what is missing. Throws a `failure` if LLVM fails.
  choice choose(const loop_shape &shape);
  /// Small launches that add up to a long time get optimised code too.
  void add_fiber_time(const loop_shape &shape, std::chrono::nanoseconds time);

private:
  struct variant {
    std::chrono::nanoseconds time_on_fibers{};
    std::optional<loop_code> loops;
  };

  variant &variant_for(const loop_shape &shape);
  choice choose_locked(const loop_shape &shape);

  lower::compiled_module &code_;
  const modes &mode_;
  std::string_view name_;
  size_t index_;
  bool calls_indirectly_;
  bool may_suit_loops_;
  std::mutex mutex_;
  std::optional<lower::lowered_kernel> lowered_;
  device_function quick_ = nullptr;
  device_function optimized_ = nullptr;
  std::map<std::array<uint32_t, 4>, variant> variants_;
};

} // namespace ptxrt::cpu
