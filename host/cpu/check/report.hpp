// The parts of what `--check` prints.
#pragma once

#include "cpu/exec/fibers/block.hpp"

namespace ptxrt::cpu::check {

/// As the source spells it, without its parameters.
std::string name_of(const kernel &code);
/// Such as "kernel 'blur'", or what one of ptxrt's own kernels runs.
std::string subject_of(const kernel &code);
/// The shared variable that an offset lies in or near, and the offset within it.
std::string describe_shared(const launch &work, uint64_t offset);

/// `line`, and then the line of each call that led there.
std::vector<uint32_t> call_stack(const fiber &thread, uint32_t line);

/// The instruction at each line of a call stack, with its source. `who` starts the first line.
std::string describe_stack(const kernel &code, std::string_view who,
                           std::span<const uint32_t> lines);
/// The same for a thread that is at `line`.
std::string describe_stack(const fiber &thread, uint32_t line);

} // namespace ptxrt::cpu::check
