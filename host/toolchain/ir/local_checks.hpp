// Keeps two faults of local variables in the code, which the optimiser would hide from `--check`.
#pragma once

#include <string>

namespace ptxrt::toolchain::ir {

/// Takes unoptimised IR. Each variable of numbers starts with the value of a register that nothing
/// wrote, in place of LLVM's `undef`. It also adds the function that clang's
/// -fsanitize=local-bounds calls before an access leaves its array.
std::string with_local_checks(std::string_view text);

} // namespace ptxrt::toolchain::ir
