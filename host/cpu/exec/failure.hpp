// Why a driver call or a kernel failed. A driver call throws it up to its entry point.
#pragma once

#include "driver_api.hpp"

#include <string>

namespace ptxrt::cpu {

struct failure {
  cu::result status;
  std::string detail;
};

inline void require(bool condition, cu::result otherwise = cu::result::invalid_value) {
  if (!condition) {
    throw failure{otherwise}; // NOLINT(*-exception-baseclass): never leaves the library
  }
}

} // namespace ptxrt::cpu
