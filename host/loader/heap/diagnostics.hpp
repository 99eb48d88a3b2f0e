// The messages about the heap: failed allocations, invalid frees and leaks. The device's side of
// them is specified in <ptxrt/detail/abi/heap_diagnostics.hpp>.
#pragma once

#include "loader/driver/memory.hpp"
#include "loader/support/setting_names.hpp"

#include <ptxrt/detail/abi/heap_diagnostics.hpp>

namespace ptxrt::loader {

/// The misuse that a checked kernel trapped on. Its expression is a sentence for the user.
std::optional<assertion> read_fault(abi::heap_mailbox &mailbox);

/// A sentence for each cause of a failed allocation, and one if an unchecked free trapped.
std::vector<std::string> read_notices(abi::heap_mailbox &mailbox, size_t heap_size,
                                      const setting_names &names);

struct leak_report {
  std::vector<std::string> lines; ///< Empty if no block is live.
  bool found_damage = false;      ///< The last line then names the first bad header or red zone.
};

/// Examines each checked block in `pages` whose bit is set in `live_blocks`.
leak_report find_leaks(const device_span &pages, const device_span &live_blocks);

} // namespace ptxrt::loader
