// The PTXRT_CPU_* variables. Each function throws a `failure` if one is malformed.
#pragma once

#include "cpu/abi/modes.hpp"

namespace ptxrt::cpu {

modes modes_from_environment();
int device_count_from_environment(int max_devices);

} // namespace ptxrt::cpu
