#pragma once

#include "cpu/abi/loop_state.hpp"
#include "cpu/lower/compile.hpp"

#include <chrono>
#include <map>
#include <mutex>

namespace ptxrt::cpu {

/// Chooses the engine for each launch of one kernel, and keeps the code. Any thread may use it.
class kernel_engines {
public:
  struct choice {
    engine kind;
    device_function entry = nullptr; ///< For the fibers.
    const loop_code *loops = nullptr;
  };

  kernel_engines(lower::compiled_module &code, std::string_view name, size_t index,
                 bool calls_indirectly, bool is_open_ended)
      : code_(code), name_(name), index_(index), calls_indirectly_(calls_indirectly),
        may_suit_loops_(!is_open_ended) {}

  /// Compiles what is missing. Throws `ptx::error` if LLVM fails, or a `failure` if a variable of
  /// the environment is malformed.
  choice choose(const loop_shape &shape);
  /// Small launches that add up to a long time earn better code too.
  void note_run(const loop_shape &shape, std::chrono::nanoseconds time);

private:
  struct variant {
    std::chrono::nanoseconds time_on_fibers{};
    std::optional<loop_code> loops;
  };

  variant &variant_for(const loop_shape &shape);
  choice make(const loop_shape &shape);

  lower::compiled_module &code_;
  std::string_view name_;
  size_t index_;
  bool calls_indirectly_;
  bool may_suit_loops_;
  std::mutex mutex_;
  device_function quick_ = nullptr;
  device_function optimized_ = nullptr;
  std::map<std::array<uint32_t, 4>, variant> variants_;
};

} // namespace ptxrt::cpu
