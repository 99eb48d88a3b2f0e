#include "toolchain/recipe/clang_flags.hpp"

#include "toolchain/ir/lower.hpp"
#include "toolchain/ir/syntax.hpp"
#include "toolchain/recipe/libstdcxx.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

flag_list toolkit_flags(const fs::path &toolkit) {
  if (toolkit.empty()) {
    // clang would otherwise look for a toolkit of its own, and take that one's PTX version.
    return {"--cuda-path=/nonexistent"};
  }
  // Only the toolkit's headers are used, so it need not know the architecture.
  return {"--cuda-path=" + toolkit.string(), "-Wno-unknown-cuda-version",
          "--no-cuda-version-check"};
}

flag_list version_flags(const fs::path &toolkit, uint32_t ptx_version) {
  const std::string feature = fmt::format("+ptx{}", ptx_version);
  flag_list flags = toolkit_flags(toolkit);
  // A toolkit's headers may need its PTX version, and this way clang takes the higher of the two.
  append(flags, toolkit.empty() ? flag_list{"--cuda-feature=" + feature}
                                : flag_list{"-Xclang", "-target-feature", "-Xclang", feature});
  return flags;
}

flag_list nvptx_flags(std::string_view architecture) {
  return {"--target=nvptx64-nvidia-cuda", fmt::format("-march={}", architecture)};
}

/// Links before the optimiser runs, which must see that barriers converge and what malloc does.
flag_list link_flags(const fs::path &library) {
  return {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library};
}

flag_list link_libdevice(const fs::path &toolkit) {
  return link_flags(toolkit / "nvvm/libdevice/libdevice.10.bc");
}

flag_list ir_flags() {
  return {"-xir", "-Wno-override-module", "-Wno-unused-command-line-argument"};
}

flag_list language_flags(const clang_job &job) {
  if (job.extension == ".ll" || job.extension == ".bc") {
    return ir_flags();
  }
  const fs::path headers = include_dir(job.library_dir) / "ptxrt";
  // A shuffle may be given a variable that only the source lane has set, as in CUDA's own
  // broadcasts. With `noundef` on the argument, LLVM would conclude that every lane takes the
  // branch that sets it.
  flag_list flags = {"-Xclang", "-no-enable-noundef-analysis"};
  if (job.extension != ".cu") {
    // The device has no unwinder, and no library for type information.
    append(flags, job.extension == ".c"
                      ? flag_list{"-xc"}
                      : flag_list{"-xc++", "-std=c++20", "-fno-exceptions", "-fno-rtti"});
    if (job.extension != ".c") {
      // Each of these reaches the later ones with #include_next.
      append(flags, {"-isystem", headers / "detail/shims/libstdcxx"});
      for (const fs::path &folder : find_libstdcxx_headers()) {
        append(flags, {"-isystem", folder});
      }
    }
    append(flags, {"-nostdlibinc", "-isystem", headers / "libc"});
    return flags;
  }
  const bool is_for_host = job.does == clang_job::step::compile_host;
  append(flags, {"-xcuda", is_for_host ? "--cuda-host-only" : "--cuda-device-only", "-std=c++20"});
  append(flags, {"-include", headers / "prelude.h"});
  if (!is_for_host) {
    // CUDA's default, `fast`, makes the back end fuse in the whole module, which spoils libdevice's
    // compensated sums. This fuses the same operations, but only those that came from source.
    flags.emplace_back("-ffp-contract=fast-honor-pragmas");
  }
  if (job.is_whole_program) {
    // The user's flags go to every step, and those for the linker are of no use here.
    append(flags, {"-DPTXRT_WHOLE_PROGRAM", "-Qunused-arguments", "--no-offload-new-driver"});
    // For an older toolkit, or for none, <<<>>> becomes calls that CUDA 13 no longer has.
    append(flags, {"-Xclang", "-target-sdk-version=12.0"});
  }
  if (job.is_relocatable) {
    flags.emplace_back("-fgpu-rdc");
  }
  const fs::path shims = headers / "detail/shims";
  if (job.toolkit.empty()) {
    append(flags, {"-nocudainc", "-nocudalib", "-isystem", shims / "no_toolkit"});
  } else {
    append(flags,
           {"-isystem", job.toolkit / "include/cccl", "-idirafter", shims / "after_toolkit"});
    append(flags, {"-isystem", shims / "before_toolkit"});
  }
  return flags;
}

/// Serves whichever --cuda-gpu-arch the user adds, or none. We cannot give one as a default,
/// because a second one means a second output.
flag_list any_architecture_flags() {
  const uint32_t usual_version = ptx_version_for("sm_90");
  flag_list flags = version_flags({}, usual_version);
  // clang's default, sm_52, is too old for the runtime. Only -Wp gets past -Xarch to the compiler.
  append(flags, {"--start-no-unused-arguments", "-Xarch_sm_52",
                 fmt::format("-Wp,-target-cpu,{}", default_architecture)});
  for (const architecture &each : all_architectures()) {
    if (each.ptx_version > usual_version) {
      append(flags,
             {"-Xarch_" + each.name, fmt::format("--cuda-feature=+ptx{}", each.ptx_version)});
    }
  }
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

flag_list target_flags(const clang_job &job) {
  const bool is_cuda = job.extension == ".cu";
  const uint32_t version =
      std::max(ptx_version_for(job.architecture), job.has_dynamic_alloca ? 73U : 0U);
  // Of several units, any may have used the toolkit's headers, or have debug information, which
  // needs PTX 7.0.
  flag_list flags = job.does == clang_job::step::compile_host ? toolkit_flags(job.toolkit)
                    : job.is_only_unit || job.does == clang_job::step::compile_and_link
                        ? version_flags(is_cuda ? job.toolkit : "", version)
                        : version_flags(job.toolkit, std::max(version, 70U));
  append(flags, is_cuda && job.does != clang_job::step::link
                    ? flag_list{"--cuda-gpu-arch=" + job.architecture}
                    : nvptx_flags(job.architecture));
  return flags;
}

bool concerns_back_end(std::string_view flag) {
  const auto starts_it = [&](std::string_view prefix) { return flag.starts_with(prefix); };
  static constexpr std::array options = {"-O", "-R", "--cuda-feature", "-march=sm_", "-mllvm="};
  static constexpr std::array features = {
      "approx-func",         "color-diagnostics", "denormal-fp-math", "enable-matrix",
      "fast-math",           "finite-math-only",  "fp-contract",      "inline",
      "optimization-record", "pass-plugin",       "plugin",           "save-optimization-record",
      "slp-vectorize",       "time-report",       "unroll-loops",     "unsafe-math-optimizations",
      "vectorize",           "verbose-asm"};
  if (ir::consume(flag, "-fno-") || ir::consume(flag, "-f")) {
    return std::ranges::any_of(features, starts_it);
  }
  return flag == "-w" || std::ranges::any_of(options, starts_it);
}

/// The others have done their work in the front end. Some are for the host, such as -mavx2, and
/// clang accepts those only beside CUDA source.
flag_list back_end_flags(const flag_list &user_flags) {
  flag_list flags;
  for (auto flag = user_flags.begin(); flag != user_flags.end(); ++flag) {
    const auto remaining = user_flags.end() - flag;
    if (*flag == "-Xclang" && remaining >= 4 && flag[1] == "-mlink-bitcode-file") {
      flag += 3;
    } else if ((*flag == "-Xclang" || *flag == "-mllvm") && remaining >= 2) {
      append(flags, {flag[0], flag[1]});
      ++flag;
    } else if (remaining >= 2 && flag->starts_with("-X") && *flag != "-Xarch_device") {
      ++flag;
    } else if (*flag == "-fcuda-short-ptr") {
      append(flags, {"-Xclang", *flag, "-mllvm", "-nvptx-short-ptr"});
    } else if (concerns_back_end(*flag)) {
      flags.push_back(*flag);
    }
  }
  return flags;
}

/// `fast` would fuse inside libdevice too, and spoil its accuracy.
flag_list with_safe_contraction(flag_list flags) {
  std::ranges::replace(flags, std::string("-ffp-contract=fast"),
                       "-ffp-contract=fast-honor-pragmas");
  return flags;
}

/// Whether an `alloca` has a count that is no constant, as for a variable-length array.
bool has_dynamic_alloca(std::string_view text) {
  while (!(text = ir::after(text, " = alloca ")).empty()) {
    const auto operands = ir::split_operands(text.substr(0, text.find('\n')));
    if (operands.size() > 1 && operands[1].find('%') != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

flag_list link_step_flags(const clang_job &job, const flag_list &user_flags) {
  flag_list flags = ir_flags();
  append(flags, target_flags(job));
  if (job.extension == ".cu") {
    // clang adds this for CUDA source.
    append(flags, {"-mllvm", "-enable-memcpyopt-without-libcalls"});
  }
  if (!job.toolkit.empty() && job.calls_libdevice) {
    append(flags, link_libdevice(job.toolkit));
  }
  append(flags, link_flags(device_library(job.library_dir, job.uses_driver_runtime, ".bc")));
  append(flags, with_safe_contraction(back_end_flags(user_flags)));
  return flags;
}

/// For a C or C++ file of a whole program, which may call the CUDA runtime API.
flag_list plain_host_flags(const clang_job &job, const flag_list &user_flags) {
  const bool is_c = job.extension == ".c";
  flag_list flags = is_c ? flag_list{"-xc"} : flag_list{"-xc++", "-std=c++20"};
  append(flags, {"-Qunused-arguments", "-isystem", include_dir(job.library_dir), "-isystem"});
  if (job.toolkit.empty()) {
    flags.push_back(include_dir(job.library_dir) / "ptxrt/detail/shims/no_toolkit");
  } else {
    append(flags, {job.toolkit / "include", "-isystem", job.toolkit / "include/cccl"});
  }
  append(flags, is_c ? without_cxx_standard(user_flags) : user_flags);
  return flags;
}

} // namespace

fs::path device_library(const fs::path &library_dir, bool uses_driver_runtime,
                        std::string_view extension) {
  return (library_dir / (uses_driver_runtime ? "ptxrt-driver" : "ptxrt"))
      .replace_extension(extension);
}

flag_list clang_flags(const clang_job &job, const flag_list &user_flags) {
  if (job.does == clang_job::step::compile_host && job.extension != ".cu") {
    return plain_host_flags(job, user_flags);
  }
  if (job.does == clang_job::step::link) {
    return link_step_flags(job, user_flags);
  }
  flag_list flags = language_flags(job);
  append(flags, job.architecture.empty() ? any_architecture_flags() : target_flags(job));
  append(flags, {"-isystem", include_dir(job.library_dir)});
  if (job.does == clang_job::step::compile_host) {
    append(flags, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", job.fat_binary});
  } else if (job.does == clang_job::step::compile) {
    // The optimiser must not run before the runtime is linked in. Some flags serve only that step.
    append(flags,
           {"-Xclang", "-disable-llvm-passes", "-emit-llvm", "-Wno-unused-command-line-argument"});
    for (const std::string &unit : job.other_units) {
      append(flags, {"-Xclang", "-mlink-bitcode-file", "-Xclang", unit});
    }
  } else {
    append(flags, link_flags(device_library(job.library_dir, job.uses_driver_runtime, ".bc")));
  }
  append(flags, with_safe_contraction(user_flags));
  return flags;
}

std::string prepare_link(std::string_view text, clang_job &job, bool is_partial) {
  std::string lowered = ir::lower(
      text,
      {.llvm = ir::own_llvm, .uses_libdevice = !job.toolkit.empty(), .is_partial = is_partial});
  job.calls_libdevice = lowered.find("@__nv_") != std::string::npos;
  job.has_dynamic_alloca = has_dynamic_alloca(lowered);
  return lowered;
}

flag_list without_cxx_standard(flag_list flags) {
  std::erase_if(flags, [](const std::string &flag) {
    return flag.find("-std=") < 2 && flag.find("++") != std::string::npos;
  });
  return flags;
}

flag_list runtime_library_flags(const fs::path &library_dir) {
  const fs::path cudart = cudart_dir(library_dir);
  // LD_LIBRARY_PATH overrides the newer tag, so the program can run on NVIDIA's library too.
  flag_list flags = {"--enable-new-dtags", "-rpath", cudart, cudart / "libcudart.so.13"};
  // For <ptxrt/cuda.hpp> and the host API.
  const fs::path prefix = library_dir.parent_path();
  append(flags, {"-rpath", prefix, "--push-state", "--as-needed", prefix / "libptxrt.so.0"});
  // The last two resolve -lcudart and -lcuda where there is no toolkit.
  append(flags, {"--pop-state", "-L", cudart, "-L", library_dir / "cpu"});
  return flags;
}

flag_list program_link_flags(const fs::path &library_dir, const fs::path &toolkit) {
  flag_list flags = {"-pthread"};
  for (const std::string &word : runtime_library_flags(library_dir)) {
    append(flags, {"-Xlinker", word});
  }
  if (!toolkit.empty()) {
    append(flags, {"-L", toolkit / "lib64", "-L", toolkit / "lib"});
  }
  return flags;
}

flag_list libdevice_flags(const fs::path &toolkit, std::string_view architecture,
                          uint32_t ptx_version) {
  flag_list flags = nvptx_flags(architecture);
  append(flags, version_flags({}, ptx_version));
  append(flags, link_libdevice(toolkit));
  flags.emplace_back("-xir");
  return flags;
}

} // namespace ptxrt::toolchain
