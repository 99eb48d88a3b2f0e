#include "cpu/exec/faults.hpp"

#include "cpu/abi/translation.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu {

std::string describe_thread(dim3 block, dim3 thread) {
  return fmt::format("block [{},{},{}], thread [{},{},{}]", block.x, block.y, block.z, thread.x,
                     thread.y, thread.z);
}

failure locate_failure(const failure &reason, const kernel &code, dim3 block, dim3 thread,
                       std::span<const uint32_t> call_stack) {
  const auto position = code.owner->sources().own_position(call_stack);
  return {reason.status,
          fmt::format("{}, PTX line {}: {}{}", describe_thread(block, thread), call_stack.front(),
                      reason.detail, position ? ", at " + describe_position(*position) : "")};
}

std::string name_of(access what) {
  return fmt::format("{}-byte {}", what.size,
                     what.mode.is_update()                 ? "atomic"
                     : what.mode.kind == access_kind::load ? "load"
                                                           : "store");
}

std::string describe_address(const address_space &memory, const thread_state &thread,
                             uint64_t address, ptx::space named) {
  const ptx::space actual = space_of(address);
  if (actual == ptx::space::global) {
    return memory.describe(address);
  }
  const char *name = actual == ptx::space::shared  ? "shared"
                     : actual == ptx::space::local ? "local"
                                                   : "parameter";
  if (named == ptx::space::global) {
    return fmt::format("in {} memory, not global", name);
  }
  const region window = region_of(thread, address);
  return fmt::format("at offset {} of {} bytes of {} memory",
                     static_cast<int64_t>(address - window.start), window.readable, name);
}

failure access_failure(const address_space &memory, const thread_state &thread, uint64_t address,
                       access what) {
  const bool is_misaligned = address % what.size != 0;
  return {is_misaligned                    ? cu::result::misaligned_address
          : is_local_atomic(address, what) ? cu::result::invalid_address_space
                                           : cu::result::illegal_address,
          fmt::format("{}{} at {:#x}, {}", is_misaligned ? "misaligned " : "", name_of(what),
                      address, describe_address(memory, thread, address, what.mode.where))};
}

failure fault_failure(const thread_state &thread, services::fault what) {
  switch (what) {
  case services::fault::stack_overflow:
    return {cu::result::hardware_stack_error,
            fmt::format("{} nested calls need more than {} bytes", thread.call_depth,
                        thread.block->local_limit)};
  case services::fault::stack_pointer:
    return {cu::result::illegal_address, "stackrestore to a place outside its function's frame"};
  case services::fault::branch_index:
    return {cu::result::invalid_pc, "the index of brx.idx is past its table"};
  case services::fault::mbarrier:
    return {cu::result::illegal_instruction,
            "an mbarrier was not initialised, or a count of it left its range"};
  case services::fault::mbarrier_space:
    return {cu::result::invalid_address_space, "an mbarrier must lie in shared memory"};
  case services::fault::bulk_size:
    return {cu::result::illegal_instruction,
            "the size of a bulk operation must be a multiple of 16 bytes, or of 8 for st.bulk"};
  case services::fault::cluster_mask:
    return {cu::result::illegal_instruction,
            "the mask of a multicast must be 1, as the cluster has one block"};
  default:
    return {cu::result::launch_failed, "trap instruction"};
  }
}

} // namespace ptxrt::cpu
