// Registers each translation unit that includes <ptxrt/cuda.hpp>. Without relocatable device code
// every unit is a module of its own, whose `ptxrt_state` must be attached.
#pragma once

#include <cuda_runtime_api.h>
#include <ptxrt/detail/compiler.hpp>

#if PTXRT_CUDA
#include <ptxrt/detail/runtime/state.hpp>
#endif

namespace ptxrt::detail {

/// A node of the list of loaded units. It is exported, so that a program and its shared libraries
/// have one list.
struct __attribute__((visibility("default"))) cuda_unit {
  /// Finds the unit's state variable. Only the unit's own copy of cudart knows the address.
  using locator = cudaError_t (*)(void **address);

  cuda_unit(const char *its_file, locator its_locator, size_t its_size) noexcept
      : file(its_file), locate(its_locator), size(its_size), next(first) {
    first = this;
  }
  ~cuda_unit() {
    cuda_unit **link = &first;
    while (*link != this) {
      link = &(*link)->next;
    }
    *link = next;
  }
  cuda_unit(const cuda_unit &) = delete;
  cuda_unit &operator=(const cuda_unit &) = delete;

  static inline cuda_unit *first = nullptr;

  const char *file;
  locator locate;
  size_t size;
  cuda_unit *next;
};

#if PTXRT_CUDA
// Under lazy loading, this is also what loads the unit's module.
static cudaError_t locate_this_unit(void **address) {
  return cudaGetSymbolAddress(address, static_cast<const void *>(&ptxrt_state));
}
static cuda_unit this_unit(__BASE_FILE__, locate_this_unit, sizeof ptxrt_state);
#endif

} // namespace ptxrt::detail
