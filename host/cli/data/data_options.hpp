// The data of a run: --arg, --set and --dump. An error names the option that it is about.
#pragma once

#include "cli/data/dump.hpp"
#include "toolchain/select_kernels.hpp"

namespace ptxrt::cli {

/// The arguments must fit each of the kernels.
std::vector<argument> parse_arguments(const std::vector<std::string> &specs,
                                      const kernel_selection &selection);

/// Returns the values, which own any buffers that the variables now point at. Random values take
/// their seeds from `first_seed` on.
std::vector<argument> set_variables(const std::vector<std::string> &specs, uint64_t first_seed,
                                    const loader::context &owner, const loader::module &loaded,
                                    const program_types &types);

std::vector<dump> parse_dumps(const std::vector<std::string> &specs,
                              const std::vector<argument> &arguments, const loader::module &loaded,
                              const program_types &types, bool is_json);

} // namespace ptxrt::cli
