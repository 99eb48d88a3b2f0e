#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Refuses an instruction that is newer than its module's .target or .version, or that belongs to
/// a feature that the CPU device leaves out.
void check_availability(const instruction_lowering &op);

} // namespace ptxrt::cpu::lower
