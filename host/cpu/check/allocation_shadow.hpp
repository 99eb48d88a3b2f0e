#pragma once

#include "mapping.hpp"

namespace ptxrt::cpu::check {

/// What `--check` knows about one allocation.
struct allocation_shadow {
  explicit allocation_shadow(size_t size) : written(size) {}

  mapping written; ///< One bit for each bit of the allocation.
};

} // namespace ptxrt::cpu::check
