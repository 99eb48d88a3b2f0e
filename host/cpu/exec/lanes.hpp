#pragma once

#include <bit>
#include <cstdint>

namespace ptxrt::cpu {

/// Calls `visit` with the index of each set bit, lowest first.
template <class Visit> void for_each_lane(uint32_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) {
    visit(static_cast<uint32_t>(std::countr_zero(mask)));
  }
}

} // namespace ptxrt::cpu
