// Words a failure of LLVM's back end, with its likely cause, the callers and their lines.
#pragma once

#include "toolchain/errors/call_chain.hpp"

namespace ptxrt::toolchain {

/// Gives the unoptimised IR with its source lines, or nothing. That takes another compilation, so
/// it is called only after an error.
using ir_source = std::function<std::string()>;

/// What to show in place of clang's `diagnostics`. Empty if those are best as they are.
std::string explain_back_end(const std::string &diagnostics, const std::string &file,
                             const ir_source &source, const loader::symbol_names &names);

} // namespace ptxrt::toolchain
