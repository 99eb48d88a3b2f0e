// Reads the bytes that a module's variables start with, and tells literals from other variables.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// Null unless the variable is an array of bytes that are plain numbers.
std::optional<std::string> initial_bytes(const ptx::declaration &variable);

/// The text of the string literal with this name. Null for any other symbol.
///
/// PTX does not mark a constant, and both kernels and the host may write to a `__device__ char[]`.
/// So only the names that compilers give to literals count. `may_be_unnamed` admits nvcc's name for
/// `__PRETTY_FUNCTION__`, which LLVM also gives to any variable that has none.
std::optional<std::string> literal_text(const ptx::outline &module, std::string_view symbol,
                                        bool may_be_unnamed = false);

} // namespace ptxrt::loader
