// Translates a generic address to host memory, and checks its bounds.
#pragma once

#include "cpu/abi/access.hpp"
#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu {

constexpr ptx::space space_of(uint64_t generic) {
  switch (generic & ~uint64_t{UINT32_MAX}) {
  case shared_window:
    return ptx::space::shared;
  case local_window:
    return ptx::space::local;
  case parameter_window:
    return ptx::space::param;
  default:
    return ptx::space::global;
  }
}

/// The memory that a generic address may lie in.
inline region region_of(const thread_state &thread, uint64_t address) {
  const block_state &block = *thread.block;
  switch (space_of(address)) {
  case ptx::space::shared:
    return {shared_window + space_origin, block.shared_size, block.shared_size, block.shared};
  case ptx::space::local:
    return {local_window + space_origin, thread.local_top, thread.local_top, thread.local};
  case ptx::space::param:
    return {parameter_window + space_origin, block.parameter_size, 0, block.parameters};
  default:
    return block.regions[region_index(address)];
  }
}

/// Whether all of an access lies in `memory`, and is aligned.
inline bool fits(const region &memory, uint64_t address, access what) {
  const uint64_t offset = address - memory.start;
  const uint64_t size = what.mode.kind == access_kind::load ? memory.readable : memory.writable;
  return offset < size && what.size <= size - offset && (address & (what.size - 1)) == 0;
}

constexpr bool is_local_atomic(uint64_t address, access what) {
  return what.mode.is_update() && space_of(address) == ptx::space::local;
}

/// Whether the address is in a state space that the instruction does not allow.
constexpr bool is_wrong_space(uint64_t address, access what) {
  return is_local_atomic(address, what) ||
         (what.mode.where == ptx::space::global && space_of(address) != ptx::space::global);
}

/// Null if the access is not allowed.
inline std::byte *find_memory(const thread_state &thread, uint64_t address, access what) {
  const region memory = region_of(thread, address);
  return fits(memory, address, what) && !is_local_atomic(address, what)
             ? memory.host + (address - memory.start)
             : nullptr;
}

} // namespace ptxrt::cpu
