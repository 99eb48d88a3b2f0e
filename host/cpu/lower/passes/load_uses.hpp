// Tells a volatile load of a flag from one of data, by where its value goes. Lanes of a warp may
// meet at a flag in any order, but to share data they need a sync. See check/lockstep_check.hpp.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/passes/value_flow.hpp"

#include <unordered_map>

namespace ptxrt::cpu::lower {

/// Gives each `instrumentation::end_access` of a read its `load_use`, and enters each call's under
/// its line.
void classify_reads(const value_flow &flow, llvm::Function &function,
                    std::unordered_map<uint32_t, instrumentation::load_use> &of_calls);

} // namespace ptxrt::cpu::lower
