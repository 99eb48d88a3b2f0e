// Turns a module's heap functions into the checked ones of devicelib/src/checked_heap/malloc.hpp.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// The PTX of `code`, whose kernels use our heap, with each mark of <ptxrt/detail/heap/malloc.hpp>
/// replaced by a call. Line numbers stay.
std::string with_checked_heap(const program &code);

/// Its one kernel gives all blocks in quarantine back to the allocator. It needs one thread.
program quarantine_emptier();

} // namespace ptxrt::loader
