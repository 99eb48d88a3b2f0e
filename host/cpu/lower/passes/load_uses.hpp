// Classifies each volatile load as one of a flag or of data, by how its value is used. The lanes of
// a warp may poll a flag in any order, but need a sync to share data. See check/lockstep_check.hpp.
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/passes/value_flow.hpp"

#include <unordered_map>

namespace ptxrt::cpu::lower {

/// Sets the `load_use` argument of each read's `instrumentation::end_access`, and records the use
/// of each call's result in `call_uses`, by line.
void classify_reads(const value_flow &flow, llvm::Function &function,
                    std::unordered_map<uint32_t, instrumentation::load_use> &call_uses);

} // namespace ptxrt::cpu::lower
