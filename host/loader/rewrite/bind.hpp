// Binding: gives our runtime to PTX that was built without it.
//
// The parts of the runtime that a module reaches are merged into its text. Linking them separately
// would fail for a kernel whose launch bounds allow fewer registers than they use.
//
//   the module's own lines      .extern .func malloc    becomes    .func malloc$ptxrt_call
//   the runtime's parts         .func malloc$ptxrt, ptxrt_heap_allocate$ptxrt, and ptxrt_state
//   an adapter for each call    .func malloc$ptxrt_call, in the module's spelling
//
// The adapters exist because PTX wants a definition spelt exactly as its declaration, and compilers
// spell one signature in many ways.
#pragma once

#include "loader/program/program.hpp"

#include <functional>

namespace ptxrt::loader {

/// Takes a sentence for the user.
using notice_sink = std::function<void(std::string_view)>;

/// Defines the functions of our runtime that `code` uses and only declares: NVIDIA's system calls,
/// the C ABI and the C library. Throws if a declaration does not match its function.
/// Calls `notify` if the target is raised, or if the code cannot be bound and is returned
/// unchanged. Binding a program again does nothing.
program bind_system_calls(program code, const notice_sink &notify);

/// The same with ptxrt-driver.ptx as `library`, which defines the C ABI on top of NVIDIA's system
/// calls.
program bind_to_driver_runtime(program code, const ptx::outline &library,
                               const notice_sink &notify);

} // namespace ptxrt::loader
