// PTX wants a definition spelt exactly as its declaration, and compilers spell one signature in
// many ways. An adapter has the module's spelling, and passes the same bits to the library's
// function.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// Throws unless `declared`, in `code`, takes and returns values of the sizes that `callee` does.
void check_same_shape(const program &code, const ptx::function &declared,
                      const ptx::function &callee);

/// A body for `declared` that calls `callee`, with `suffix` after its name. Any further parameters
/// of `callee` get zero.
std::string adapter_body(const ptx::function &declared, const ptx::function &callee,
                         std::string_view suffix);

} // namespace ptxrt::loader
