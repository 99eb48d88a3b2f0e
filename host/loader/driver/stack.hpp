// Each thread's stack. A driver reserves it for every thread that can be resident, so 8 KiB take
// 2.2 GB of an H100.
#pragma once

#include "loader/driver/context.hpp"

namespace ptxrt::loader {

/// Throws if the device cannot give that much.
void set_stack_size(const context &owner, size_t bytes);

/// Raises the stack for a module whose need cannot be foreseen, as far as the device has room.
/// Returns a notice if it had too little, and otherwise nothing.
std::string raise_stack_for_recursion(const context &owner);

/// Ends a message about a stack that overflowed, or may have.
inline constexpr std::string_view stack_advice =
    "--stack gives each thread more, as does stack_size in the host API";

} // namespace ptxrt::loader
