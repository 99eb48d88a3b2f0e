// What `--check` adds to the code of any instruction. Otherwise these do nothing.
#pragma once

#include "cpu/lower/step.hpp"

namespace ptxrt::cpu::lower {

/// Returns `choice`, which decides where the thread goes next.
value decide_by(step &s, value choice);

/// Passes on what a program says about its memory, if the instruction is such an annotation.
void note_annotation(step &s);

/// Makes the finished function follow which bits of its values were ever written.
void follow_written_bits(llvm::Function &function);

} // namespace ptxrt::cpu::lower
