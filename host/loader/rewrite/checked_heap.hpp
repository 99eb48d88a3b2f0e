// Redirects a module's heap functions to the checked or current ones of the device library.
//
// Each entry point in <ptxrt/detail/heap/malloc.hpp> starts with a marker instruction,
// `add.u64 ptxrt_mark_NAME_v2, a, b`. These rewrites replace it with a call, such as
// `ptxrt_checked_NAME(a, b)`, and a return.
#pragma once

#include "loader/rewrite/editor.hpp"

namespace ptxrt::loader {

/// The program's kernels must use our heap. Throws if its markers are missing or misplaced.
void enable_heap_checks(ptx_editor &editor);

/// Makes a module that release 0.1 linked call the current allocator, so that it can free any
/// block. Other modules are left as they are.
void replace_old_allocator(ptx_editor &editor);

/// A program whose only kernel returns all quarantined blocks to the allocator. Launch one thread.
program quarantine_release_program();

} // namespace ptxrt::loader
