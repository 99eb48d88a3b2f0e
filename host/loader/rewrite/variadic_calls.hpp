// Makes calls of snprintf and its kin pass their arguments as LLVM 22 does, for binding.
//
// nvcc and older LLVM pack the variable arguments into a last `.param` array of open size. The
// library takes a pointer to the same bytes, so each call packs them into local memory instead.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// Rewrites the declarations and calls of the variadic functions that `library` defines and `code`
/// does not. It leaves out one whose address is taken, because its other callers cannot be found.
program with_packed_arguments(program code, const ptx::outline &library);

} // namespace ptxrt::loader
