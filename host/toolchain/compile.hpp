// Runs clang or nvcc on the input file, or nvcc after clang has refused it.
#pragma once

#include "toolchain/build_options.hpp"
#include "toolchain/types/program_types.hpp"

namespace ptxrt::toolchain {

struct compile_request {
  bool with_types = false;
  bool as_bitcode = false;
  std::string suffix; ///< More source, to follow a .cu file.
};

struct compilation {
  std::optional<std::string> output; ///< Null if the compiler failed.
  std::string diagnostics;           ///< Not yet shown.
  std::optional<program_types>
      types; ///< Null unless they were asked for and the compiler gave them.
};

compilation compile(build_options build, const compile_request &request);

/// For an error message: the file as unoptimised IR that tells its source lines. An .ll file is
/// given as it is. Empty if there is no such IR.
std::string ir_with_lines(build_options build);

} // namespace ptxrt::toolchain
