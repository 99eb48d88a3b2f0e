// The message and the driver's result for each way in which a thread can fail.
#pragma once

#include "cpu/abi/services.hpp"
#include "cpu/exec/address_space.hpp"
#include "cpu/exec/failure.hpp"
#include "cpu/exec/module.hpp"

namespace ptxrt::cpu {

/// As in "block [1,0,0], thread [28,0,0]".
std::string describe_thread(dim3 block, dim3 thread);
/// Prefixes the detail with the thread and the PTX line.
failure locate_failure(const failure &reason, const kernel &code, dim3 block, dim3 thread,
                       std::span<const uint32_t> call_stack);

/// As in "4-byte load".
std::string name_of(access what);
/// As in "at offset 64 of a 64-byte allocation".
std::string describe_address(const address_space &memory, const thread_state &thread,
                             uint64_t address, ptx::space named);

// These leave out the thread and the line.
failure access_failure(const address_space &memory, const thread_state &thread, uint64_t address,
                       access what);
failure fault_failure(const thread_state &thread, services::fault what);

} // namespace ptxrt::cpu
