// What each translation unit of a CUDA program holds for itself. Without relocatable device code
// every unit is a module of its own, so each needs a state variable.
#pragma once

#include <ptxrt/detail/abi/state.hpp>
#include <ptxrt/detail/compiler.hpp>
#include <ptxrt/detail/cuda/unit_list.hpp>

#if PTXRT_CUDA

// With relocatable device code, the linker keeps one unit's copy of each runtime function, which
// reads that unit's variable. Any will do, because all are attached alike. The label keeps clang
// from mangling the name, by which the loader finds it in PTX.
static __device__ ptxrt::abi::module_state ptxrt_state asm("ptxrt_state") = {
    ptxrt::abi::version, 0, {}, {}, {}, {}};

namespace ptxrt::detail {

// Under lazy loading, this is also what loads the unit's module.
static cudaError_t locate_this_unit(void **address) {
  return cudaGetSymbolAddress(address, static_cast<const void *>(&ptxrt_state));
}

static cuda_unit this_unit(__BASE_FILE__, locate_this_unit, sizeof ptxrt_state);

} // namespace ptxrt::detail

#endif
