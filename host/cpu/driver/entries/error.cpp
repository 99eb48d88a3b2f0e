// Entry points that return_text the name and the description of a result.
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/entries/other_results.hpp"

#include <algorithm>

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

using enum cu::result;
constexpr auto meanings = std::to_array<std::pair<cu::result, const char *>>({
    {success, "the call succeeded"},
    {invalid_value, "an argument is null, out of range or at odds with another"},
    {out_of_memory, "there is not enough memory left"},
    {not_initialized, "cuInit has not been called, or it failed"},
    {deinitialized, "the driver has shut down, because the process is exiting"},
    {stub_library, "this library is a stub to link against, not a driver"},
    {no_device, "there is no device"},
    {invalid_device, "no device has this number"},
    {invalid_image, "the file holds no module"},
    {invalid_context, "no context is current, or the handle is not that of a live context"},
    {no_binary_for_gpu, "the image is not PTX text, and the CPU device runs nothing else"},
    {unsupported_limit, "the device has no such limit"},
    {invalid_ptx, "the PTX is malformed, or uses what the device lacks"},
    {unsupported_ptx_version, "the PTX is of a later version than the driver knows"},
    {file_not_found, "the file cannot be opened"},
    {invalid_handle, "the handle is stale, belongs to another context or does not suit this call"},
    {not_found, "there is nothing of this name, or at this address"},
    {not_ready, "the work has not ended yet"},
    {illegal_address, "a kernel used an address outside its memory"},
    {launch_out_of_resources,
     "the launch asks for more than the kernel or the device has room for"},
    {launch_timeout, "a kernel ran past the time limit"},
    {context_is_destroyed,
     "the current context has been destroyed, or is a primary context that is not active"},
    {assertion, "an assertion failed in a kernel"},
    {host_memory_already_registered, "some of this host memory is page-locked already"},
    {host_memory_not_registered, "this host memory is not registered in the current context"},
    {hardware_stack_error, "a kernel ran out of stack"},
    {illegal_instruction, "a kernel gave an instruction operands that it forbids"},
    {misaligned_address, "a kernel used an address that is not aligned for the access"},
    {invalid_address_space, "a kernel used an instruction on a state space that it does not serve"},
    {invalid_pc, "a kernel jumped to where there is no code"},
    {launch_failed, "a kernel trapped"},
    {not_permitted, "a host function in a stream must not call the driver"},
    {not_supported, "the CPU device does not support this"},
    {unknown, "the driver failed for a reason that has no code of its own"},
});
#define PTXRT_ROW(ours, nvidia, value) ours,
static_assert(meanings.size() == std::array{PTXRT_DRIVER_RESULTS(PTXRT_ROW)}.size());
#undef PTXRT_ROW

const char *meaning_of(cu::result status) {
  const auto *found =
      std::ranges::find(meanings, status, [](const auto &row) { return row.first; });
  return found == meanings.end() ? find_other(status).meaning : found->second;
}

cu::result return_text(const char **to, const char *text) {
  set_optional(to, text);
  return to != nullptr && text != nullptr ? cu::result::success : cu::result::invalid_value;
}

} // namespace

cu::result cuGetErrorName(cu::result status, const char **name) {
  return return_text(name, name_of(status));
}

cu::result cuGetErrorString(cu::result status, const char **text) {
  const char *detail = calling_thread::get().detail_of(status);
  return return_text(text, detail == nullptr ? meaning_of(status) : detail);
}
