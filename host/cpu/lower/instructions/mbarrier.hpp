// What the instructions that signal an mbarrier share with mbarrier.cpp.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

inline constexpr std::string_view signals_mbarrier = ".mbarrier::complete_tx::bytes";

/// Tells an mbarrier that `bytes` have been written, and releases them to the threads that wait.
void complete_bytes(instruction_lowering &op, const ptx::operand &address, ptx::space where,
                    value bytes);

} // namespace ptxrt::cpu::lower
