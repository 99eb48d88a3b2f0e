// Keeps the faults in the code that the optimiser would hide from `--check`.
#pragma once

#include <string>

namespace ptxrt::toolchain::ir {

/// Takes unoptimised IR. Each variable of numbers starts with the value of a register that nothing
/// wrote, in place of LLVM's `undef`, and each division by zero stays. It also adds the function
/// that clang's -fsanitize=local-bounds calls before an access leaves its array.
std::string with_local_checks(std::string_view text);

} // namespace ptxrt::toolchain::ir
