// The small rewrites that the toolchain applies while it builds a program.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// LLVM writes some things whatever the PTX version: labels in debug sections, which need PTX 7.0,
/// and a kernel's parameters beyond 4352 bytes, which need 8.1.
program with_needed_version(program code);

/// Turns the declarations of `imports` into prototypes, and appends their definitions from
/// `libdevice`, which is PTX that was built from libdevice. A function that it lacks stays
/// undefined.
program with_libdevice(const program &code, const std::vector<const ptx::function *> &imports,
                       const ptx::outline &libdevice);

/// Replaces the initialiser of each of these scalar variables with zero.
program with_null_initializers(const program &code,
                               const std::vector<const ptx::declaration *> &variables);

/// Marks those of these global variables that the program has as managed.
program with_managed_variables(const program &code, const std::vector<std::string> &names);

} // namespace ptxrt::loader
