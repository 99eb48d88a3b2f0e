// Gives a module the kernels that run its constructors, its destructors and its `main`.
//
// PTX has no start-up of its own. LLVM leaves a variable for each constructor and destructor, such
// as `__init_array_object_NAME_HASH_PRIORITY`. This replaces them with direct calls, so the stack's
// size stays known:
//
//   ptxrt$startup, construct ─> tells `exit` where to report ─> the constructors, once
//   ptxrt$startup, destruct ──┬─> ptxrt$finalize ─> atexit's handlers ─> the destructors, once
//   exit ─> its empty hook ───┘
//   ptxrt$main ─> main, whose result it reports
//
// ptx/helper_kernels.hpp has their parameters, and devicelib/src/startup/ the device's half.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// Call it after binding. A module gets only what it needs, which for most is nothing, and
/// `ptxrt$main` only if it has no kernel. Doing it again changes nothing.
program with_helper_kernels(program code);

} // namespace ptxrt::loader
