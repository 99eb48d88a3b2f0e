// Rewrites the device library's IR, as LLVM 22 prints it, so that LLVM 16 can assemble it. Every
// later release reads that bitcode.
//
// What it drops are hints, most of which the optimiser infers again. It knows only what the library
// uses: if llvm-as-16 refuses the result, add the new word here.
#pragma once

#include <string>

namespace ptxrt::toolchain::ir {

std::string downgrade(std::string_view text);

} // namespace ptxrt::toolchain::ir
