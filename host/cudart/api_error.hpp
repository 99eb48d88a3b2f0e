// How the library fails a call: it throws the code, and entries/entry.hpp returns it.
#pragma once

#include <ptxrt/detail/shims/no_toolkit/cuda_runtime_api.h>

namespace ptxrt::cudart {

struct api_error {
  cudaError_t code;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!holds) {
    throw api_error{otherwise};
  }
}

inline void check(cudaError_t code) { require(code == cudaSuccess, code); }

/// What a parameter points at.
template <class T> T &pointee(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

} // namespace ptxrt::cudart
