// The description of a failed device assert.
#pragma once

#include <ptxrt/dim3.hpp>
#include <string>

namespace ptxrt {

struct assertion {
  std::string file;
  std::string function;
  std::string expression;
  uint32_t line = 0;
  dim3 block;
  dim3 thread;
};

} // namespace ptxrt
