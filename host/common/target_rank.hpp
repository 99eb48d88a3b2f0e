// Orders the builds of one program by how well they suit a device.
#pragma once

#include <cstdint>

namespace ptxrt {

/// Higher is better, and positive if the device runs the build. Among those that it runs, the
/// newest is best, and among the rest the oldest. `variant` is the target's last letter.
constexpr int64_t target_rank(uint32_t architecture, char variant, uint32_t device) {
  // sm_90a runs on sm_90 alone, and sm_100f on sm_10x.
  const int specificity = variant == 'a' ? 2 : variant == 'f' ? 1 : 0;
  const bool runs = architecture <= device && (variant != 'a' || architecture == device) &&
                    (variant != 'f' || architecture / 10 == device / 10);
  return (int64_t{architecture} * 3 + specificity) * (runs ? 1 : -1);
}

} // namespace ptxrt
