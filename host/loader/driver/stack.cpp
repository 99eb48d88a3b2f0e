#include "loader/driver/stack.hpp"

namespace ptxrt::loader {
namespace {

constexpr size_t recursion_stack_size = size_t{8} << 10;

/// Says why such a stack does not fit, as a clause.
std::string lack_of_room(const device &target, size_t bytes) {
  const size_t threads = size_t{target.attribute(cu::device_attribute::multiprocessors)} *
                         target.attribute(cu::device_attribute::multiprocessor_threads);
  return fmt::format("the device reserves that for each of its {} resident threads, and has no "
                     "room for those {} MiB",
                     threads, threads * bytes >> 20);
}

} // namespace

void set_stack_size(const context &owner, size_t bytes, std::string_view setting) {
  const cu::result status = owner.api().cuCtxSetLimit(cu::limit::stack, bytes);
  if (status == cu::result::out_of_memory || status == cu::result::invalid_value) {
    throw error(PTXRT_ERROR_DRIVER,
                "cannot give each thread a stack of {} bytes: {}; lower it with {}", bytes,
                status == cu::result::out_of_memory
                    ? lack_of_room(owner.target(), bytes)
                    : "a thread has less than 512 KiB of local memory for it",
                setting);
  }
  owner.api().check(status, "give each thread a stack of {} bytes", bytes);
}

std::string raise_stack_for_recursion(const context &owner) {
  const driver &api = owner.api();
  size_t present = 0;
  api.check(api.cuCtxGetLimit(&present, cu::limit::stack), "read the stack's size");
  size_t bytes = recursion_stack_size;
  for (; bytes > present; bytes /= 2) {
    const cu::result status = api.cuCtxSetLimit(cu::limit::stack, bytes);
    if (status != cu::result::out_of_memory) {
      api.check(status, "give each thread a stack of {} bytes", bytes);
      break;
    }
  }
  if (bytes == recursion_stack_size) {
    return "";
  }
  return fmt::format("memory is short, so each thread has a stack of {} bytes and not {}: {}",
                     std::max(bytes, present), recursion_stack_size,
                     lack_of_room(owner.target(), recursion_stack_size));
}

} // namespace ptxrt::loader
