// Takes PTX out of fat binaries: the containers in which nvcc and clang put the builds of one
// source file for several architectures. container.hpp has the format.
#pragma once

#include "fatbin/container.hpp"

namespace ptxrt::fatbin {

/// The PTX of `image` that suits a device best. `architecture` is 90 for sm_90. If the device runs
/// none of it, this gives the oldest, and the driver has the last word. Throws `error`.
std::string ptx_for(std::string_view image, uint32_t architecture);

inline constexpr size_t wrapper_size = 24;

/// Whether `start` points to a fat binary or to its wrapper. It may also point to a C string.
bool is_at(const void *start);

/// The same as `ptx_for`, for a fat binary in memory, whose header is trusted for its size. `start`
/// may also be the wrapper that a program gives to `__cudaRegisterFatBinary`. With `-rdc`, that
/// wrapper lists the program's units, and the result is their PTX, linked into one module.
std::string ptx_at(const void *start, uint32_t architecture);

/// For example, "PTX for sm_75, sm_90; machine code for sm_80". Throws `error`.
std::string describe(std::string_view image);

/// Whether `bytes` start as a cubin does.
inline bool is_cubin(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

} // namespace ptxrt::fatbin
