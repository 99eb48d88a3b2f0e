// The loaded translation units that include <ptxrt/cuda.hpp>.
#pragma once

#include <cuda_runtime_api.h>

namespace ptxrt::detail {

/// It is visible so that a program and the shared libraries that it links have one list.
struct __attribute__((visibility("default"))) cuda_unit {
  /// Finds the unit's state variable. Each library may have its own cudart, which alone knows it.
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

} // namespace ptxrt::detail
