// Which context a call acts on, and when contexts open and close.
//
// As in CUDA, the driver's current context decides. If a thread has none, it gets the primary
// context of its device. The library creates no other, but it works in one that the program has
// made current through the driver API.
#pragma once

#include "cudart/context_state.hpp"

namespace ptxrt::cudart {

/// Opens the context if need be, and leaves it current.
context_state &current_context();
/// The one that this thread used last, if it is still open. It makes no driver call.
context_state *last_context() noexcept;

/// Opens it if need be, and does not make it current.
context_state &primary_context(int ordinal);
std::vector<std::shared_ptr<context_state>> open_contexts();

/// Opens no context.
int current_device();
/// Whether the current context is one that the program has created.
bool is_in_own_context();
void set_current_device(int ordinal);
/// The device of a thread that has chosen none.
void set_default_device(int ordinal);
void reset_current_device();

/// Delivers the output of the other contexts too. Any wait may have included their kernels, through
/// a stream, an event or memory of theirs. Their failures are left for their own calls to return.
void flush_other_contexts(const context_state &current);

/// Whether the library's exit handler has run. Older handlers still can, and nothing waits for the
/// kernels that they launch.
bool has_finished_at_exit();

/// Unloads an image everywhere, as its library is closed, and forgets it.
void unregister(const image &source);

} // namespace ptxrt::cudart
