// Gives each thread's errno its first value. The C library keeps errno in shared memory, which has
// no initialisers, and cannot know when a thread starts.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// Makes each kernel that can reach errno zero it first. Doing so again changes nothing. Null if
/// the module has no errno.
std::optional<program> with_errno_zeroed(const program &original);

} // namespace ptxrt::loader
