// cp.async.bulk shares its first words with cp.async, and so that rule passes it on.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// Lowers what follows `cp.async.bulk`.
void bulk_copy(instruction_lowering &op);

} // namespace ptxrt::cpu::lower
