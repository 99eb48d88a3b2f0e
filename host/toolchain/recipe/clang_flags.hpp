// The one recipe from source to PTX: the flags with which clang compiles a kernel and links the
// runtime into it. The ptxrt program calls it directly, and CMake's ptxrt_add_kernels through
// ptxrt_clang.cpp. This folder needs only {fmt}, so that the smallest build has it.
#pragma once

#include "toolchain/recipe/architectures.hpp"

#include <filesystem>

namespace ptxrt::toolchain {

using flag_list = std::vector<std::string>;

inline void append(flag_list &flags, const flag_list &more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

struct clang_job {
  /// `compile` makes unoptimised IR. Once that is lowered, `link` adds the libraries, optimises it
  /// and makes PTX. `compile_and_link` is for users who run clang themselves, and has no lowering.
  /// `compile_host` makes the host's object from a file of a whole program.
  enum class step : uint8_t { compile_and_link, compile, link, compile_host };

  std::filesystem::path library_dir; ///< The installation's lib/ptxrt.
  std::string extension = ".cu";     ///< .cu, .c, .ll or .bc; any other is C++.
  std::string architecture;      ///< Empty to leave the selection to the user's --cuda-gpu-arch.
  std::filesystem::path toolkit; ///< Empty for none.
  bool uses_driver_runtime = false;
  step does = step::compile_and_link;
  flag_list other_units;            ///< For `compile` of IR: more bitcode files to merge with it.
  bool is_only_unit = false;        ///< So its language alone decides the PTX version.
  bool calls_libdevice = false;     ///< For `link`, which is quicker without it.
  bool has_dynamic_alloca = false;  ///< For `link`.
  bool is_whole_program = false;    ///< The host's code will run too.
  bool is_relocatable = false;      ///< The program's files share one device module.
  std::filesystem::path fat_binary; ///< For `compile_host` of a .cu file: its device code.
};

/// The folder that holds ptxrt/ptxrt.h. It is not the prefix's include/, which may hold the host's
/// libc too.
inline std::filesystem::path include_dir(const std::filesystem::path &library_dir) {
  return library_dir / "include";
}

/// Holds our libcudart.so.13, away from where the dynamic linker looks.
inline std::filesystem::path cudart_dir(const std::filesystem::path &library_dir) {
  return library_dir / "cudart";
}

/// The device library; `extension` is .bc or .ptx.
std::filesystem::path device_library(const std::filesystem::path &library_dir,
                                     bool uses_driver_runtime, std::string_view extension);

/// All flags but those for the optimisation level, the input and the output. `link` takes only
/// those of the user's flags that concern the optimiser and the back end.
flag_list clang_flags(const clang_job &job, const flag_list &user_flags = {});

/// Lowers the IR that `compile` gave, and notes in the job of `link` what the result needs. It
/// `is_partial` if that job gives IR again.
std::string prepare_link(std::string_view text, clang_job &job, bool is_partial = false);

/// For C, where clang refuses a C++ standard.
flag_list without_cxx_standard(flag_list flags);

/// The linker's own flags that give a program our libcudart, also when it runs by itself.
flag_list runtime_library_flags(const std::filesystem::path &library_dir);
/// What follows the objects when clang links a whole program.
flag_list program_link_flags(const std::filesystem::path &library_dir,
                             const std::filesystem::path &toolkit);

/// The flags that compile IR with libdevice and without our runtime.
flag_list libdevice_flags(const std::filesystem::path &toolkit, std::string_view architecture,
                          uint32_t ptx_version);

} // namespace ptxrt::toolchain
