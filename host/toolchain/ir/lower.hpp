// The pass that makes ordinary IR fit for the NVPTX back end. It runs before the device library is
// linked, because it calls that library.
//
// It edits the text that LLVM prints, and writes only what LLVM 16 can parse. So one pass serves
// every release, and this folder needs only {fmt}, as the smallest build must.
#pragma once

#include "toolchain/ir/options.hpp"

#include <string>

namespace ptxrt::toolchain::ir {

/// Lowering the result again changes nothing.
std::string lower(std::string_view text, const lowering_options &options);

} // namespace ptxrt::toolchain::ir
