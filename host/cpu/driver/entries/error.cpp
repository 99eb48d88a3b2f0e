// Entry points that put a result into words.
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/entries/other_results.hpp"

using namespace ptxrt::cpu;

namespace {

/// Its texts are null if there is no such result.
other_result find_other(cu::result status) {
  for (const other_result &each : other_results) {
    if (each.code == static_cast<int>(status)) {
      return each;
    }
  }
  return {};
}

const char *name_of(cu::result status) {
  switch (status) {
#define PTXRT_NAME(ours, nvidia, value)                                                            \
  case cu::result::ours:                                                                           \
    return #nvidia;
    PTXRT_DRIVER_RESULTS(PTXRT_NAME)
#undef PTXRT_NAME
  }
  return find_other(status).name;
}

const char *meaning_of(cu::result status) {
  switch (status) {
    using enum cu::result;
  case success:
    return "the call succeeded";
  case invalid_value:
    return "an argument is null, out of range or at odds with another";
  case out_of_memory:
    return "there is not enough memory left";
  case not_initialized:
    return "cuInit has not been called, or it failed";
  case deinitialized:
    return "the driver has shut down, because the process is exiting";
  case stub_library:
    return "this library is a stub to link against, not a driver";
  case no_device:
    return "there is no device";
  case invalid_device:
    return "no device has this number";
  case invalid_image:
    return "the file holds no module";
  case invalid_context:
    return "no context is current, or the handle is not that of a live context";
  case no_binary_for_gpu:
    return "the image is not PTX text, and the CPU device runs nothing else";
  case unsupported_limit:
    return "the device has no such limit";
  case invalid_ptx:
    return "the PTX is malformed, or uses what the device lacks";
  case unsupported_ptx_version:
    return "the PTX is of a later version than the driver knows";
  case file_not_found:
    return "the file cannot be opened";
  case invalid_handle:
    return "the handle is stale, belongs to another context or does not suit this call";
  case not_found:
    return "there is nothing of this name, or at this address";
  case not_ready:
    return "the work has not ended yet";
  case illegal_address:
    return "a kernel used an address outside its memory";
  case launch_out_of_resources:
    return "the launch asks for more than the kernel or the device has room for";
  case launch_timeout:
    return "a kernel ran past the time limit";
  case context_is_destroyed:
    return "the current context has been destroyed, or is a primary context that is not active";
  case assertion:
    return "an assertion failed in a kernel";
  case host_memory_already_registered:
    return "some of this host memory is page-locked already";
  case host_memory_not_registered:
    return "this host memory is not registered in the current context";
  case hardware_stack_error:
    return "a kernel ran out of stack";
  case illegal_instruction:
    return "a kernel gave an instruction operands that it forbids";
  case misaligned_address:
    return "a kernel used an address that is not aligned for the access";
  case invalid_address_space:
    return "a kernel used an instruction on a state space that it does not serve";
  case invalid_pc:
    return "a kernel jumped to where there is no code";
  case launch_failed:
    return "a kernel trapped";
  case not_permitted:
    return "a host function in a stream must not call the driver";
  case not_supported:
    return "the CPU device does not support this";
  case unknown:
    return "the driver failed for a reason that has no code of its own";
  }
  return find_other(status).meaning;
}

cu::result give(const char **to, const char *text) {
  set_optional(to, text);
  return to != nullptr && text != nullptr ? cu::result::success : cu::result::invalid_value;
}

} // namespace

cu::result cuGetErrorName(cu::result status, const char **name) {
  return give(name, name_of(status));
}

cu::result cuGetErrorString(cu::result status, const char **text) {
  const char *detail = calling_thread::get().detail_of(status);
  return give(text, detail == nullptr ? meaning_of(status) : detail);
}
