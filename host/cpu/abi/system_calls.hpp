// NVIDIA's system calls. Its printf takes 32 arguments, as its programming guide states.
#pragma once

#include "cpu/abi/thread.hpp"

#include <string_view>
#include <vector>

namespace ptxrt::cpu {

struct system_call {
  std::string_view name;
  std::vector<uint64_t> result_sizes;
  std::vector<uint64_t> parameter_sizes;
  device_function entry;
};

const system_call *find_system_call(std::string_view name);

} // namespace ptxrt::cpu
