// The functions that NVIDIA's driver provides to PTX: vprintf, malloc, free and __assertfail.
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
