// Globals that are ordinary in IR, and for which the back end crashes or writes invalid PTX.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

/// A weak reference that no unit defines is null. As with a static library, it takes nothing from
/// the device library.
void resolve_weak_references(module &code);

/// Respells the exported names that PTX cannot hold. The back end does that only for local ones.
void respell_exported_names(module &code);

/// Puts a variable such as an `i24` into a struct. The back end would give it the type `.u24`.
/// Likewise a vector of `i1`, whose initialiser would get a byte for each bit.
void wrap_odd_integers(module &code);

} // namespace ptxrt::toolchain::ir
