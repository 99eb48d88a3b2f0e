// The data of a run: --arg, --set and --dump. An error names the option that it is about.
#pragma once

#include "cli/dump.hpp"
#include "cli/kernel_choice.hpp"

namespace ptxrt::cli {

/// The arguments must fit each of the kernels.
std::vector<argument> parse_arguments(const std::vector<std::string> &specs,
                                      const kernel_choice &choice);

/// Returns the values, which own any buffers that the variables now point at. Random values take
/// their seeds from `first_seed` on.
std::vector<argument> set_variables(const std::vector<std::string> &specs, uint64_t first_seed,
                                    const context &owner, const module &loaded,
                                    const program_types &types);

std::vector<dump> parse_dumps(const std::vector<std::string> &specs,
                              const std::vector<argument> &arguments, const module &loaded,
                              const program_types &types, bool is_json);

} // namespace ptxrt::cli
