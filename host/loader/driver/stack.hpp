// Sets the size of each device thread's stack. A driver reserves it for every thread that can be
// resident, so 8 KiB take 2.2 GB of an H100.
#pragma once

#include "loader/driver/context.hpp"

namespace ptxrt::loader {

/// Throws if the device cannot give that much, and advises lowering `setting`.
void set_stack_size(const context &owner, size_t bytes, std::string_view setting);

/// Raises the stack for a module whose stack use is dynamic, as far as the device has room. Returns
/// a notice if it had too little, and otherwise "".
std::string raise_stack_for_recursion(const context &owner);

} // namespace ptxrt::loader
