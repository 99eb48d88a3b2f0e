// Words the errors that show only after the front end: a name that nothing defines, and code that
// the back end cannot compile. Each names the callers and their lines.
#pragma once

#include "toolchain/errors/back_end_errors.hpp"

namespace ptxrt::toolchain {

/// Empty if all that the kernels reach is defined. `advice` ends the first line.
std::string describe_undefined(const loader::program &code,
                               const std::vector<const ptx::function *> &kernels,
                               const ir_source &source, std::string_view advice);

/// What to show in place of clang's `diagnostics`, after the link step has failed.
std::string explain_link_step(const std::string &diagnostics, const std::string &file,
                              const ir_source &source);

} // namespace ptxrt::toolchain
