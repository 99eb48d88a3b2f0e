// Lets device code write `new (std::nothrow)`. The C++ library declares that object for the host
// alone.
#pragma once

#include <new>

#ifdef __NVCC__
// This is for PTX that ptxrt loads. In a program, nvcc would register the C++ library's object with
// cudart once for each unit.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20040, 20042 // The host's names are declared again for the device.
namespace std {
__device__ constexpr nothrow_t nothrow{};
} // namespace std

__host__ __device__ void *operator new(size_t, const std::nothrow_t &) noexcept;
__host__ __device__ void *operator new[](size_t, const std::nothrow_t &) noexcept;
#ifdef __cpp_aligned_new
__host__ __device__ void *operator new(size_t, std::align_val_t, const std::nothrow_t &) noexcept;
__host__ __device__ void *operator new[](size_t, std::align_val_t, const std::nothrow_t &) noexcept;
#endif
#pragma nv_diagnostic pop
#else
#pragma clang system_header
namespace std {
inline __device__ constexpr nothrow_t nothrow{};
} // namespace std

#ifdef __cpp_aligned_new
// clang's wrapper of <new> lacks these.
__device__ void *operator new(std::size_t, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void *operator new[](std::size_t, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void operator delete(void *, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void operator delete[](void *, std::align_val_t, const std::nothrow_t &) noexcept;
#endif
#endif
