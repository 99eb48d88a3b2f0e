#pragma once

#include "cpu/abi/loop_state.hpp"

#include <llvm/IR/Instructions.h>

namespace ptxrt::cpu::lower::loops {

/// Usually all threads of a block go on from the same barrier. This gives a finished round a copy
/// of its loop for each such point, with no `dispatch` and only the code that the point leads to.
void version_by_resume_point(llvm::SwitchInst &dispatch, resume_point first_yield,
                             uint32_t threads);

} // namespace ptxrt::cpu::lower::loops
