// Declares every command-line option and its help, and calls the chosen command.
#pragma once

#include <span>

namespace ptxrt::cli {

/// Runs the command that the program's arguments name. Throws `ptxrt::error` for bad usage.
int dispatch(std::span<char *> words);

} // namespace ptxrt::cli
