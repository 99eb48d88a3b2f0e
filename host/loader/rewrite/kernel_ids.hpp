// Makes kernels identify themselves in the launch table, for JSON output. printf/launch_table.hpp
// says why, and reads what they store.
#pragma once

#include "loader/rewrite/editor.hpp"

#include <functional>

namespace ptxrt::loader {

/// Starts each kernel that can print with `table[grid id % entries] = grid id << 32 |
/// id_of(kernel)`. `table` is a device address, and `entries` is a power of two.
void store_kernel_ids(ptx_editor &editor, uint64_t table, uint32_t entries,
                      const std::function<uint32_t(const ptx::function &)> &id_of);

} // namespace ptxrt::loader
