// The last error, and the names and descriptions of errors.
#include "cudart/entries/entry.hpp"

#include <cctype>
#include <utility>

using namespace ptxrt::cudart;

namespace {

constexpr const char *unknown_code = "unrecognized error code";

/// "cudaErrorECCUncorrectable" gives "ecc uncorrectable".
std::string words_of(std::string_view name) {
  name.remove_prefix(std::string_view("cudaError").size());
  std::string words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at != 0 && std::isupper(name[at]) != 0 &&
        (std::islower(name[at - 1]) != 0 ||
         (at + 1 < name.size() && std::islower(name[at + 1]) != 0))) {
      words += ' ';
    }
    words += static_cast<char>(std::tolower(name[at]));
  }
  return words;
}

std::map<int, std::string> describe_errors() {
  // Programs and scripts compare the plain terms for the common errors.
  std::map<int, std::string> texts = {
      {cudaSuccess, "no error"},
      {cudaErrorInvalidValue, "invalid argument"},
      {cudaErrorMemoryAllocation, "out of memory"},
      {cudaErrorCudartUnloading, "the program is exiting, and the driver has shut down"},
      {cudaErrorInvalidConfiguration, "invalid configuration argument"},
      {cudaErrorInvalidPitchValue, "invalid pitch argument"},
      {cudaErrorInvalidSymbol, "invalid device symbol"},
      {cudaErrorNoDevice, "no CUDA device"},
      {cudaErrorInvalidDevice, "invalid device ordinal"},
      {cudaErrorNotReady, "device not ready"},
      {cudaErrorIllegalAddress, "illegal memory access"},
      {cudaErrorLaunchOutOfResources, "the launch needs more resources than a block can have"},
      {cudaErrorAssert, "device-side assert"},
      {cudaErrorNotPermitted, "operation not permitted"},
      {cudaErrorNotSupported, "operation not supported"},
      {cudaErrorUnknown, "unknown error"}};
#define PTXRT_NAME(name, value) std::pair<int, const char *>{value, #name},
  for (const auto &[code, name] : {PTXRT_CUDA_ERRORS(PTXRT_NAME)}) {
#undef PTXRT_NAME
    if (!texts.contains(code)) {
      texts[code] = words_of(name);
    }
  }
  return texts;
}

} // namespace

cudaError_t cudaPeekAtLastError() {
  const context_state *const context = last_context();
  return last_error == cudaSuccess && context != nullptr ? context->sticky_error() : last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t result = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return result;
}

const char *cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define PTXRT_CASE(name, value)                                                                    \
  case name:                                                                                       \
    return #name;
    PTXRT_CUDA_ERRORS(PTXRT_CASE)
#undef PTXRT_CASE
  }
  return unknown_code;
}

const char *cudaGetErrorString(cudaError_t error) {
  static const auto *const texts = new std::map<int, std::string>(describe_errors());
  const auto found = texts->find(error);
  return found == texts->end() ? unknown_code : found->second.c_str();
}
