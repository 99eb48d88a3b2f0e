// Expands variadic functions as LLVM does from release 19 on: the caller packs the extra arguments
// into a struct, and passes its address. That address is also the callee's `va_list`.
//
// Earlier back ends pass a parameter array, whose address no other function can use. So calls of
// the library's variadic functions go to their `va_list` forms, such as vsnprintf.
#pragma once

#include "toolchain/ir/module.hpp"

namespace ptxrt::toolchain::ir {

inline constexpr uint32_t llvm_with_variadics = 19;

void expand_variadics(module &code);

} // namespace ptxrt::toolchain::ir
