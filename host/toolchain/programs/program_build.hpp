// What the two ways to build a whole program share: with clang, and with nvcc.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/support/temporary_folder.hpp"

namespace ptxrt::toolchain {

struct program_request {
  build_options build; ///< Its `file` is not used.
  std::vector<std::filesystem::path> inputs;
  const temporary_folder &scratch;
  std::filesystem::path output;
  bool uses_openmp = false;
  bool is_relocatable = false;         ///< Device code may call into other files.
  bool has_per_thread_streams = false; ///< The null stream is each host thread's own.
};

struct program_attempt {
  std::string diagnostics; ///< Not yet shown.
  std::string failure;     ///< Empty on success, or such as "cannot compile a.cu".
};

/// The executable holds PTX, and needs our libcudart.so.13.
program_attempt build_with_clang(const program_request &request);
program_attempt build_with_nvcc(const program_request &request);

} // namespace ptxrt::toolchain
