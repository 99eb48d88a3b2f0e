// What `run` and `exec` both make of their options.
#pragma once

#include "cli/commands/commands.hpp"
#include "loader/driver/device_choice.hpp"

namespace ptxrt::cli {

/// Turns the CPU device's modes on, before it starts. Returns the name of the device to run on.
std::string apply_modes(const run_options &options);
loader::device_choice open_device(std::string_view name);

/// Throws if a size or a filter is invalid.
ptxrt::options runtime_options(const build_options &build, const run_options &options);

} // namespace ptxrt::cli
