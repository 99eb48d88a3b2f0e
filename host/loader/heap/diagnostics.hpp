// Puts what kernels have said of the heap into words. None of this calls the driver.
#pragma once

#include <optional>
#include <ptxrt/detail/abi/heap_diagnostics.hpp>
#include <ptxrt/host/assertion.hpp>
#include <vector>

namespace ptxrt::loader {

/// For example, "block [1,0,0], thread [7,0,0]".
std::string spell(abi::thread_coordinates name);

/// For example, "a 24-byte heap block that block [0,0,0], thread [3,0,0] allocated".
std::string spell(const abi::block_header &header);

/// The misuse that a checked kernel trapped on. Its expression is a sentence for the user.
std::optional<assertion> read_fault(abi::heap_mailbox &alarm);

/// A sentence on each reason for a null, and on a free that trapped without the checks.
std::vector<std::string> read_notices(abi::heap_mailbox &alarm, size_t heap_size);

} // namespace ptxrt::loader
