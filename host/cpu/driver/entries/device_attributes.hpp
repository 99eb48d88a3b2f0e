// The values of cuDeviceGetAttribute. Any other attribute is zero: the feature is absent.
#pragma once

#include "cpu/abi/limits.hpp"

namespace ptxrt::cpu {

/// One past the last attribute of `limits::cuda_version`.
inline constexpr int device_attribute_end = 148;

inline constexpr size_t max_pitch = INT32_MAX;
inline constexpr size_t row_alignment = 512;

// X(NVIDIA's name after CU_DEVICE_ATTRIBUTE_, its number, value for the device `ordinal`)
#define PTXRT_CPU_DEVICE_ATTRIBUTES(X)                                                             \
  X(MAX_THREADS_PER_BLOCK, 1, limits::block_threads)                                               \
  X(MAX_BLOCK_DIM_X, 2, limits::block.x)                                                           \
  X(MAX_BLOCK_DIM_Y, 3, limits::block.y)                                                           \
  X(MAX_BLOCK_DIM_Z, 4, limits::block.z)                                                           \
  X(MAX_GRID_DIM_X, 5, limits::grid.x)                                                             \
  X(MAX_GRID_DIM_Y, 6, limits::grid.y)                                                             \
  X(MAX_GRID_DIM_Z, 7, limits::grid.z)                                                             \
  X(MAX_SHARED_MEMORY_PER_BLOCK, 8, limits::static_shared)                                         \
  X(TOTAL_CONSTANT_MEMORY, 9, limits::constant)                                                    \
  X(WARP_SIZE, 10, 32)                                                                             \
  X(MAX_PITCH, 11, max_pitch)                                                                      \
  X(MAX_REGISTERS_PER_BLOCK, 12, limits::registers)                                                \
  X(CLOCK_RATE, 13, 1'000'000) /* In kHz: the clocks count nanoseconds. */                         \
  X(TEXTURE_ALIGNMENT, 14, row_alignment)                                                          \
  X(GPU_OVERLAP, 15, 1)                                                                            \
  X(MULTIPROCESSOR_COUNT, 16, limits::multiprocessors)                                             \
  X(CAN_MAP_HOST_MEMORY, 19, 1)                                                                    \
  X(CONCURRENT_KERNELS, 31, 1)                                                                     \
  X(PCI_BUS_ID, 33, ordinal)                                                                       \
  X(MEMORY_CLOCK_RATE, 36, 2'619'000)                                                              \
  X(GLOBAL_MEMORY_BUS_WIDTH, 37, 5120)                                                             \
  X(L2_CACHE_SIZE, 38, 50 << 20)                                                                   \
  X(MAX_THREADS_PER_MULTIPROCESSOR, 39, limits::multiprocessor_threads)                            \
  X(ASYNC_ENGINE_COUNT, 40, 2)                                                                     \
  X(UNIFIED_ADDRESSING, 41, 1)                                                                     \
  X(TEXTURE_PITCH_ALIGNMENT, 51, 32)                                                               \
  X(COMPUTE_CAPABILITY_MAJOR, 75, limits::architecture / 10)                                       \
  X(COMPUTE_CAPABILITY_MINOR, 76, limits::architecture % 10)                                       \
  X(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81, limits::shared + limits::reserved_shared)            \
  X(MAX_REGISTERS_PER_MULTIPROCESSOR, 82, limits::registers)                                       \
  X(MANAGED_MEMORY, 83, 1)                                                                         \
  X(CONCURRENT_MANAGED_ACCESS, 89, 1)                                                              \
  X(COOPERATIVE_LAUNCH, 95, 1)                                                                     \
  X(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97, limits::shared)                                         \
  X(HOST_REGISTER_SUPPORTED, 99, 1)                                                                \
  X(MAX_BLOCKS_PER_MULTIPROCESSOR, 106, limits::multiprocessor_blocks)                             \
  X(RESERVED_SHARED_MEMORY_PER_BLOCK, 111, limits::reserved_shared)                                \
  X(MEMORY_POOLS_SUPPORTED, 115, 1)

} // namespace ptxrt::cpu
