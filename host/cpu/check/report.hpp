// The parts of what `--check` prints.
#pragma once

#include "cpu/exec/fibers/block.hpp"

namespace ptxrt::cpu::check {

/// The shared variable that an offset lies in or near, and the offset within it.
std::string describe_shared(const launch &work, uint64_t offset);

using cpu::describe_stack;
/// For a thread that is at `line`.
std::string describe_stack(const fiber &thread, uint32_t line);

} // namespace ptxrt::cpu::check
