// Redirects a module's heap functions to the checked ones of the device library.
//
// Each entry point in <ptxrt/detail/heap/malloc.hpp> starts with a marker instruction,
// `add.u64 ptxrt_mark_NAME, a, b`. This rewrite replaces it with a call of
// `ptxrt_checked_NAME(a, b)` and a return.
#pragma once

#include "loader/rewrite/editor.hpp"

namespace ptxrt::loader {

/// The program's kernels must use our heap. Throws if its markers are missing or misplaced.
void enable_heap_checks(ptx_editor &editor);

/// A program whose only kernel returns all quarantined blocks to the allocator. Launch one thread.
program quarantine_release_program();

} // namespace ptxrt::loader
