// Lets device code write `new (std::nothrow)`. The C++ library declares that object for the host
// alone.
#pragma once

#include <new>
#include <stddef.h>

#ifdef __NVCC__
// This is only for PTX that ptxrt loads. In a whole program, nvcc would register the C++ library's
// object with cudart once for each translation unit.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20040, 20042 // The host's names are declared again for the device.
namespace std {
__device__ constexpr nothrow_t nothrow{};
} // namespace std
#define PTXRT_NOTHROW __host__ __device__
#else
#pragma clang system_header
namespace std {
inline __device__ constexpr nothrow_t nothrow{};
} // namespace std
#define PTXRT_NOTHROW __device__
#endif

// The bitcode defines these. clang's wrapper of <new>, if it was read, has the unaligned ones.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
PTXRT_NOTHROW void *operator new(size_t, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void *operator new[](size_t, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void operator delete(void *, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void operator delete[](void *, const std::nothrow_t &) noexcept;
#endif
#ifdef __cpp_aligned_new
PTXRT_NOTHROW void *operator new(size_t, std::align_val_t, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void *operator new[](size_t, std::align_val_t, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void operator delete(void *, std::align_val_t, const std::nothrow_t &) noexcept;
PTXRT_NOTHROW void operator delete[](void *, std::align_val_t, const std::nothrow_t &) noexcept;
#endif

#undef PTXRT_NOTHROW
#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
