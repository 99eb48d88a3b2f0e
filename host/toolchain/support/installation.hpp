// Where ptxrt's own files lie, found from the program's place, and where the compilers are.
#pragma once

#include <filesystem>
#include <optional>

namespace ptxrt::toolchain {

std::filesystem::path library_dir();
std::filesystem::path cpu_driver_dir();

/// PTXRT_CLANG, or clang-22 on PATH, or else the clang that built the bitcode. Throws if there is
/// none.
std::filesystem::path clang_path();

struct toolkit {
  std::filesystem::path root; ///< Holds include/ and nvvm/.
  std::filesystem::path bin;
};

/// Looks under CUDA_HOME or CUDA_PATH if one is set, or else around the ptxas on PATH and in
/// /usr/local/cuda.
std::optional<toolkit> find_toolkit();
/// nvcc or ptxas: the toolkit's, or else the one on PATH. Empty if there is none.
std::filesystem::path find_toolkit_program(const std::string &name);

} // namespace ptxrt::toolchain
