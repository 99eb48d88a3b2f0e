#include "toolchain/recipe/clang_flags.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

flag_list version_flags(const fs::path &toolkit, uint32_t ptx_version) {
  const std::string feature = fmt::format("+ptx{}", ptx_version);
  if (toolkit.empty()) {
    // clang would otherwise look for a toolkit of its own, and take that one's PTX version.
    return {"--cuda-path=/nonexistent", "--cuda-feature=" + feature};
  }
  // Only the toolkit's headers are used, so it need not know the architecture. They may need its
  // PTX version, and clang takes the higher of the two.
  flag_list flags = {"--cuda-path=" + toolkit.string(), "-Wno-unknown-cuda-version"};
  append(flags, {"--no-cuda-version-check", "-Xclang", "-target-feature", "-Xclang", feature});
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

flag_list language_flags(const clang_job &job) {
  if (job.extension != ".cu" && job.extension != ".c") {
    return {"-xir", "-Wno-override-module", "-Wno-unused-command-line-argument"};
  }
  const fs::path headers = include_dir(job.library_dir) / "ptxrt";
  // A shuffle may be given a variable that only the source lane has set, as in CUDA's own
  // broadcasts. With `noundef` on the argument, LLVM would conclude that every lane takes the
  // branch that sets it.
  flag_list flags = {"-Xclang", "-no-enable-noundef-analysis"};
  if (job.extension == ".c") {
    append(flags, {"-xc", "-nostdlibinc", "-isystem", headers / "libc"});
    return flags;
  }
  append(flags, {"-xcuda", "--cuda-device-only", "-std=c++20", "-include", headers / "prelude.h"});
  // CUDA's default, `fast`, makes the back end fuse in the whole module, which spoils libdevice's
  // compensated sums. This fuses the same operations, but only those that came from source.
  flags.emplace_back("-ffp-contract=fast-honor-pragmas");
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
  const uint32_t version = ptx_version_for(job.architecture);
  // In separate steps, any unit may have used the toolkit's headers, or have debug information,
  // which needs PTX 7.0.
  flag_list flags = job.does == clang_job::step::compile_and_link
                        ? version_flags(is_cuda ? job.toolkit : "", version)
                        : version_flags(job.toolkit, std::max(version, 70U));
  append(flags, is_cuda ? flag_list{"--cuda-gpu-arch=" + job.architecture}
                        : nvptx_flags(job.architecture));
  return flags;
}

} // namespace

fs::path device_library(const fs::path &library_dir, bool uses_driver_runtime,
                        std::string_view extension) {
  return (library_dir / (uses_driver_runtime ? "ptxrt-driver" : "ptxrt"))
      .replace_extension(extension);
}

flag_list clang_flags(const clang_job &job, const flag_list &user_flags) {
  flag_list flags = language_flags(job);
  append(flags, job.architecture.empty() ? any_architecture_flags() : target_flags(job));
  append(flags, {"-isystem", include_dir(job.library_dir)});
  if (job.does == clang_job::step::compile) {
    // The optimiser must not run before the runtime is linked in. Some flags serve only that step.
    append(flags,
           {"-Xclang", "-disable-llvm-passes", "-emit-llvm", "-Wno-unused-command-line-argument"});
  } else {
    for (const std::string &unit : job.other_units) {
      append(flags, {"-Xclang", "-mlink-bitcode-file", "-Xclang", unit});
    }
    // For CUDA source, clang links libdevice by itself.
    if (!job.toolkit.empty() && job.extension != ".cu") {
      append(flags, link_libdevice(job.toolkit));
    }
    append(flags, link_flags(device_library(job.library_dir, job.uses_driver_runtime, ".bc")));
  }
  for (const std::string &flag : user_flags) {
    // `fast` would fuse inside libdevice too, and spoil its accuracy.
    flags.push_back(flag == "-ffp-contract=fast" ? "-ffp-contract=fast-honor-pragmas" : flag);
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
