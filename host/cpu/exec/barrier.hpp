#pragma once

#include "cpu/exec/warp.hpp"

#include <span>

namespace ptxrt::cpu {

/// One of a block's numbered barriers. It counts whole warps.
class barrier {
public:
  struct arrival {
    uint32_t line = 0;
    uint32_t threads = 0; ///< That the barrier waits for, or zero for every warp that is left.
    bool predicate = false;
    bool waits = true;
    bool is_aligned = false;
  };

  /// Who took part in a barrier that has completed.
  struct passage {
    uint32_t warps;
    bool is_for_all;
    std::array<uint32_t, 32> waited; ///< By warp, the lanes that did not just arrive.
  };

  void arrive(const fiber &thread, const arrival &how);
  /// An earlier arrival that PTX does not allow beside this one, or null.
  const arrival *clash_with(const fiber &thread, const arrival &how) const;

  /// Takes note if the live lanes of a warp have all come, and readies every waiting thread if that
  /// completes the barrier.
  std::optional<passage> try_release(std::span<warp> warps, uint32_t live_warps, uint32_t index);

private:
  std::array<uint32_t, 32> arrived_ = {}; ///< By warp, the lanes that have come.
  std::array<uint32_t, 32> waiting_ = {}; ///< Those of them that wait.
  std::array<arrival, 32> last_of_warp_ = {};
  arrival last_aligned_;
  uint32_t whole_warps_ = 0; ///< The warps whose live lanes have all come.
  uint32_t expected_ = 0;
  uint32_t threads_ = 0;
  uint32_t votes_ = 0;
};

} // namespace ptxrt::cpu
