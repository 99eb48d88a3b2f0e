#include "toolchain/nvcc.hpp"

#include "toolchain/support/input_file.hpp"

#include <algorithm>

namespace ptxrt::toolchain {

void check_nvcc_input(const build_options &build) {
  if (extension_of(build.file) != ".cu") {
    throw error("--compiler nvcc takes only .cu files, and {} is not one", build.file.string());
  }
  check_nvcc_options(build);
}

void check_nvcc_options(const build_options &build) {
  if (build.emit_llvm) {
    throw error("nvcc gives no LLVM IR; --emit-llvm needs --compiler clang");
  }
  if (build.no_toolkit) {
    throw error("nvcc is part of the CUDA toolkit; --no-toolkit needs --compiler clang");
  }
  if (find_toolkit_program("nvcc").empty()) {
    throw error("--compiler nvcc: there is no nvcc; install a CUDA toolkit, and set CUDA_HOME or "
                "put its bin folder on PATH");
  }
}

bool may_turn_to_nvcc(const build_options &build) {
  return !build.is_compiler_chosen && !build.toolkit_root().empty() && !build.emit_llvm &&
         !build.is_interrupted() && !find_toolkit_program("nvcc").empty();
}

std::string notice_of_nvcc(std::string_view subject) {
  return fmt::format("ptxrt: clang cannot build {}, so nvcc did; --compiler nvcc saves the first "
                     "attempt\n",
                     subject);
}

bool is_plain_for_nvcc(const std::string &path) {
  return !path.starts_with('-') && path.find_first_of("$`\"\\\n") == std::string::npos;
}

flag_list nvcc_flags(const build_options &build) {
  // The virtual architecture, because sm_90a stands for two.
  flag_list flags = {"-arch=compute_" + build.architecture.substr(3)};
  append(flags, {"-std=c++20", "-isystem", include_dir(library_dir())});
  // These replace the prelude, which only clang can read.
  append(flags,
         {"-include", "stdio.h,assert.h,ptxrt/ptxrt.h,ptxrt/detail/prelude/libc_for_nvcc.h"});
  // That last header replaces libstdc++'s builtins, but nvcc has read <algorithm>'s core before it.
  // The parentheses keep out the functions of the arguments' namespaces.
  append(flags, {"-D__builtin_memcmp=(memcmp)", "-D__builtin_memmove=(memmove)"});
  // glibc's optimised strchr, toupper and their kin call host code, and nvcc silently drops that.
  flags.emplace_back("-Xcompiler=-U__OPTIMIZE__");
  // nvcc's own -O is for host code. Its -G alone means -O0, and nvcc refuses -O0 beside it.
  const std::string level = fmt::format("-Xcicc=-O{}", build.optimization);
  if (!build.debug) {
    flags.push_back(level);
  } else if (build.optimization == 0) {
    flags.emplace_back("-G");
  } else {
    append(flags, {"-G", "-dopt=on", level});
  }
  // nvcc warns if -G overrides -lineinfo.
  const bool has_lines =
      build.debug || std::ranges::any_of(build.compiler_flags, [](const std::string &flag) {
        return flag == "-G" || flag == "--device-debug";
      });
  if (build.needs_lines == true && !has_lines) {
    flags.emplace_back("-lineinfo");
  }
  return flags;
}

process_call nvcc_call(const build_options &build, const std::optional<std::string> &input) {
  flag_list flags = nvcc_flags(build);
  append(flags, {"-ptx", "-x", "cu", "-include", "ptxrt/detail/prelude/nothrow.h"});
  append(flags, build.compiler_flags);
  append(flags, {"-o", "-", input ? "-" : build.file.string()});
  return {find_toolkit_program("nvcc"), std::move(flags), input.value_or("")};
}

} // namespace ptxrt::toolchain
