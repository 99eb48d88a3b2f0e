// Gives our runtime to PTX that was built without it.
//
// The parts of the runtime that a module reaches are merged into its text. Linking them separately
// would fail for a kernel whose launch bounds allow fewer registers than they use.
//
//   the module's own lines      .extern .func malloc    becomes    .func malloc$ptxrt_call
//   the runtime's parts         .func malloc$ptxrt, ptxrt_heap_allocate$ptxrt, and ptxrt_state
//   an adapter for each call    .func malloc$ptxrt_call, in the module's spelling
#pragma once

#include "loader/program/program.hpp"

#include <functional>

namespace ptxrt::loader {

/// Takes a sentence for the user.
using notice_sink = std::function<void(std::string_view)>;

/// Defines the functions of our runtime that `code` uses and only declares: NVIDIA's system calls,
/// the C ABI and the other standard names. Line numbers stay. Throws if a declaration does not fit
/// its function. `notify` hears if the target is raised, or if the code cannot take our runtime and
/// so is given back as it is.
program bind_system_calls(program code, const notice_sink &notify);

/// The same with any build of the device library.
program bind_to_library(program code, const ptx::outline &library, const notice_sink &notify);

} // namespace ptxrt::loader
