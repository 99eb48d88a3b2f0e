// What the device's `exit` and the loader share. The loader's rewrite/startup.hpp has the whole
// picture.
#pragma once

#include <stdint.h>

namespace ptxrt::abi {

/// In mapped host memory, so that the host can read it after a trap.
struct exit_report {
  int32_t status;
  uint32_t has_exited;
  uint32_t has_aborted;
  /// Set by the host while one thread runs `main`. Then `exit` needs no trap to end the launch.
  uint32_t is_running_main;
};

// These are prefixes, because linking and binding add to the names of private symbols.

/// A variable that points at the report. It is null until the module has started.
inline constexpr const char *exit_report_prefix = "__ptxrt_exit_report";
/// An empty function that `exit` calls. The loader makes it run the handlers and the destructors.
inline constexpr const char *exit_hook_prefix = "__ptxrt_exit_hook";
/// The function that calls what `atexit` has registered.
inline constexpr const char *exit_handlers_prefix = "__ptxrt_run_exit_handlers";

/// The table that `atexit` fills, which only a module that calls it has.
inline constexpr const char *exit_handler_table_symbol = "__ptxrt_exit_handlers";

} // namespace ptxrt::abi
