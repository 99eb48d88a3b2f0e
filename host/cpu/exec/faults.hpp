// The words and the driver's result for each way in which a thread can fail.
#pragma once

#include "cpu/abi/services.hpp"
#include "cpu/exec/address_space.hpp"
#include "cpu/exec/failure.hpp"

namespace ptxrt::cpu {

/// As in "block [1,0,0], thread [28,0,0], PTX line 31".
std::string place_of(dim3 block, dim3 thread, uint32_t line);
std::string place_of(dim3 block, dim3 thread);

/// As in "4-byte load".
std::string name_of(access what);
/// As in "at offset 64 of a 64-byte allocation".
std::string describe_address(const address_space &memory, const thread_state &thread,
                             uint64_t address, ptx::space named);

// These leave out the place.
failure access_failure(const address_space &memory, const thread_state &thread, uint64_t address,
                       access what);
failure fault_failure(const thread_state &thread, services::fault what);

} // namespace ptxrt::cpu
