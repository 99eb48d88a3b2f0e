// Reads from a host executable or shared library how it was built for CUDA, without running it.
#pragma once

#include "fatbin/error.hpp"

#include <string>
#include <string_view>

namespace ptxrt::fatbin {

struct executable {
  /// One of its source files was compiled as CUDA.
  bool has_device_code = false;
  bool has_ptx = false;
  /// NVIDIA's runtime library is linked into the file, so ours cannot take its place.
  bool has_static_cudart = false;
  /// Such as "libcudart.so.13". Empty if the file itself needs no such library.
  std::string shared_cudart;
  /// It has a DT_RPATH, which the dynamic linker searches before LD_LIBRARY_PATH.
  bool has_rpath = false;
};

/// Anything but a 64-bit ELF file, such as a script, has none of these. Throws `error` if the file
/// or a fat binary in it is damaged.
executable read_executable(std::string_view bytes);

} // namespace ptxrt::fatbin
