// The limits of the CPU device, which are an H100's.
#pragma once

#include <cstddef>
#include <ptxrt/dim3.hpp>

namespace ptxrt::cpu::limits {

inline constexpr uint32_t architecture = 90;
inline constexpr uint32_t ptx_version = 90;
inline constexpr int cuda_version = 13000;
inline constexpr uint32_t multiprocessors = 132;
inline constexpr uint32_t multiprocessor_threads = 2048;
inline constexpr uint32_t multiprocessor_blocks = 32;
inline constexpr uint32_t resident_threads = multiprocessors * multiprocessor_threads;
inline constexpr uint32_t registers = 65536;

inline constexpr uint32_t block_threads = 1024;
inline constexpr uint32_t barriers = 16;
inline constexpr dim3 block = {1024, 1024, 64};
inline constexpr dim3 grid = {0x7FFFFFFF, 65535, 65535};

inline constexpr size_t memory = size_t{80} << 30;
inline constexpr size_t static_shared = size_t{48} << 10;
inline constexpr size_t shared = size_t{227} << 10;
inline constexpr size_t reserved_shared = size_t{1} << 10;
inline constexpr size_t constant = size_t{64} << 10;
inline constexpr size_t local = size_t{512} << 10;

constexpr size_t parameters(uint32_t version) { return version >= 81 ? 32764 : 4352; }

} // namespace ptxrt::cpu::limits
