// Makes kernels identify themselves in the launch table, for JSON output. printf/launch_table.hpp
// says why, and reads what they store.
#pragma once

#include "loader/rewrite/editor.hpp"

#include <functional>

namespace ptxrt::loader {

/// The device's addresses of two tables of `entries` 64-bit words, which is a power of two.
struct kernel_id_tables {
  uint64_t on_device;
  uint64_t on_host;
  uint32_t entries;
};

/// Starts each kernel that can print with `on_device[grid id % entries] = grid id << 32 |
/// id_of(kernel)`. Only a thread that commits a record copies that to `on_host`.
void store_kernel_ids(ptx_editor &editor, const kernel_id_tables &tables,
                      const std::function<uint32_t(const ptx::function &)> &id_of);

} // namespace ptxrt::loader
