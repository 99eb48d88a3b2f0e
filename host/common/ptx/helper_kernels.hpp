// The kernels that ptxrt adds to a module, to run its constructors, destructors and `main`.
// The loader writes them in rewrite/startup.hpp, and launches each with one thread.
#pragma once

#include <cstdint>

namespace ptxrt::ptx {

/// Takes the address of an `abi::exit_report`, and a `startup_step`. Both steps are one kernel, so
/// that nothing is left to compile when the destructors run in an exit handler of the host.
inline constexpr const char *startup_kernel = "ptxrt$startup";
enum class startup_step : uint32_t { construct, destruct }; // NOLINT(performance-enum-size)

/// Takes the address of an `abi::exit_report`, argc, argv and envp, each in 64 bits.
inline constexpr const char *main_kernel = "ptxrt$main";

/// A variable that a module has only if `startup_step::destruct` does anything.
inline constexpr const char *destructor_marker = "ptxrt$has_destructors";

// LLVM's own kernels for this job, which walk arrays that only a linker of LLVM's would fill.
inline constexpr const char *llvm_init_kernel = "nvptx$device$init";
inline constexpr const char *llvm_fini_kernel = "nvptx$device$fini";

} // namespace ptxrt::ptx
