// One run of clang or nvcc on the input file.
#pragma once

#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "cli/types/program_types.hpp"

namespace ptxrt::cli {

struct translation_request {
  bool with_types = false;
  bool as_bitcode = false;
  std::string suffix; ///< More source, to follow a .cu file.
};

struct translation {
  std::optional<std::string> output;  ///< Null if the compiler failed.
  std::string diagnostics;            ///< Not yet shown.
  std::optional<program_types> types; ///< Null unless asked for, and compiled.
};

std::optional<toolkit> toolkit_for(const build_options &build);

translation translate(build_options build, const translation_request &request);

} // namespace ptxrt::cli
