// Entry points that give the name and the description of a result.
#include "cpu/driver/entries/entry.hpp"

#include <algorithm>

using namespace ptxrt::cpu;

namespace {

struct other_result {
  int code;
  const char *name;
  const char *meaning;
};

/// The results of CUDA 13.0 that the CPU device never returns. Programs still ask for their names.
constexpr auto other_results = std::to_array<other_result>({
    {5, "CUDA_ERROR_PROFILER_DISABLED", "an outside tool has turned the profiler off"},
    {6, "CUDA_ERROR_PROFILER_NOT_INITIALIZED", "the profiler has not been set up"},
    {7, "CUDA_ERROR_PROFILER_ALREADY_STARTED", "the profiler is running already"},
    {8, "CUDA_ERROR_PROFILER_ALREADY_STOPPED", "the profiler has stopped already"},
    {36, "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER", "the driver is too old for this call"},
    {46, "CUDA_ERROR_DEVICE_UNAVAILABLE", "the device cannot be used now"},
    {102, "CUDA_ERROR_DEVICE_NOT_LICENSED", "the device lacks a licence"},
    {202, "CUDA_ERROR_CONTEXT_ALREADY_CURRENT", "the context is current already"},
    {205, "CUDA_ERROR_MAP_FAILED", "a resource could not be mapped"},
    {206, "CUDA_ERROR_UNMAP_FAILED", "a resource could not be unmapped"},
    {207, "CUDA_ERROR_ARRAY_IS_MAPPED", "the array is still mapped"},
    {208, "CUDA_ERROR_ALREADY_MAPPED", "the resource is mapped already"},
    {210, "CUDA_ERROR_ALREADY_ACQUIRED", "the resource is held already"},
    {211, "CUDA_ERROR_NOT_MAPPED", "the resource is not mapped"},
    {212, "CUDA_ERROR_NOT_MAPPED_AS_ARRAY", "the resource is not mapped as an array"},
    {213, "CUDA_ERROR_NOT_MAPPED_AS_POINTER", "the resource is not mapped as a pointer"},
    {214, "CUDA_ERROR_ECC_UNCORRECTABLE", "memory has a fault that ECC cannot mend"},
    {216, "CUDA_ERROR_CONTEXT_ALREADY_IN_USE", "another thread holds the context"},
    {217, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", "these devices cannot reach each other's memory"},
    {219, "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT", "the graphics context is not valid"},
    {220, "CUDA_ERROR_NVLINK_UNCORRECTABLE", "NVLink has a fault that it cannot mend"},
    {221, "CUDA_ERROR_JIT_COMPILER_NOT_FOUND", "the driver lacks its PTX compiler"},
    {223, "CUDA_ERROR_JIT_COMPILATION_DISABLED", "the PTX compiler is turned off"},
    {224, "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY", "the device lacks this kind of affinity"},
    {225, "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC", "a kernel cannot wait for the device"},
    {226, "CUDA_ERROR_CONTAINED", "the device has isolated a fault"},
    {300, "CUDA_ERROR_INVALID_SOURCE", "the kernel's source is not valid"},
    {302, "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND", "a shared object lacks a symbol"},
    {303, "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED", "a shared object could not start"},
    {304, "CUDA_ERROR_OPERATING_SYSTEM", "a call to the operating system failed"},
    {401, "CUDA_ERROR_ILLEGAL_STATE", "the object's state does not allow this"},
    {402, "CUDA_ERROR_LOSSY_QUERY", "the answer would leave out something that matters"},
    {703, "CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING", "the launch mixes modes of texturing"},
    {704, "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", "peer access is on already"},
    {705, "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED", "peer access is off"},
    {708, "CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE", "the primary context is in use already"},
    {711, "CUDA_ERROR_TOO_MANY_PEERS", "the device can take no more peers"},
    {720, "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "the blocks cannot all be resident"},
    {721, "CUDA_ERROR_TENSOR_MEMORY_LEAK", "a kernel did not free its tensor memory"},
    {802, "CUDA_ERROR_SYSTEM_NOT_READY", "the system's GPU services have not started"},
    {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
     "the library and the kernel module differ in version"},
    {804, "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", "the device lacks forward compatibility"},
    {805, "CUDA_ERROR_MPS_CONNECTION_FAILED", "the MPS server cannot be reached"},
    {806, "CUDA_ERROR_MPS_RPC_FAILURE", "a call to the MPS server failed"},
    {807, "CUDA_ERROR_MPS_SERVER_NOT_READY", "the MPS server takes no clients now"},
    {808, "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED", "the MPS server can take no more clients"},
    {809, "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED", "the MPS server can take no more connections"},
    {810, "CUDA_ERROR_MPS_CLIENT_TERMINATED", "the MPS server has ended this client"},
    {811, "CUDA_ERROR_CDP_NOT_SUPPORTED", "kernels cannot launch kernels here"},
    {812, "CUDA_ERROR_CDP_VERSION_MISMATCH", "modules mix versions of dynamic parallelism"},
    {900, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED", "this cannot be done during a capture"},
    {901, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", "an earlier error spoiled the capture"},
    {902, "CUDA_ERROR_STREAM_CAPTURE_MERGE", "this would join two captures"},
    {903, "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED", "the capture began in another stream"},
    {904, "CUDA_ERROR_STREAM_CAPTURE_UNJOINED", "a branch of the capture was never joined"},
    {905, "CUDA_ERROR_STREAM_CAPTURE_ISOLATION", "a dependency would cross the capture's edge"},
    {906, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT", "the legacy stream would depend on a capture"},
    {907, "CUDA_ERROR_CAPTURED_EVENT", "the event was last recorded in a capture"},
    {908, "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD", "the capture began on another thread"},
    {909, "CUDA_ERROR_TIMEOUT", "the wait ran out of time"},
    {910, "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE", "the graph cannot be updated in this way"},
    {911, "CUDA_ERROR_EXTERNAL_DEVICE", "another device has reported a fault"},
    {912, "CUDA_ERROR_INVALID_CLUSTER_SIZE", "the cluster's size is not valid"},
    {913, "CUDA_ERROR_FUNCTION_NOT_LOADED", "the function has not been loaded"},
    {914, "CUDA_ERROR_INVALID_RESOURCE_TYPE", "the resource is of the wrong kind"},
    {915, "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION", "the resources do not suit this call"},
    {916, "CUDA_ERROR_KEY_ROTATION", "the encryption keys could not be changed"},
});

/// Its texts are null if there is no such result.
other_result find_other(cu::result status) {
  const auto *found =
      std::ranges::find(other_results, static_cast<int>(status), &other_result::code);
  return found == other_results.end() ? other_result{} : *found;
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
