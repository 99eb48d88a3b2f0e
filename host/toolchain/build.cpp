#include "toolchain/build.hpp"

#include "loader/program/image.hpp"
#include "loader/rewrite/bind.hpp"
#include "loader/rewrite/fixups.hpp"
#include "loader/rewrite/initial_errno.hpp"
#include "loader/rewrite/startup.hpp"
#include "toolchain/libdevice.hpp"
#include "toolchain/link_errors.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/recipe/architectures.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"

namespace ptxrt::toolchain {
namespace {

/// A cubin counts, so that the loader can say why it takes none.
bool is_compiled(const build_options &build) {
  return has_extension(build.file, {".ptx", ".fatbin", ".cubin"});
}

/// Shows the diagnostics, and throws if the compiler failed.
std::string output_of(compilation &compiled, const build_options &build) {
  build.diagnostics(compiled.diagnostics);
  if (compiled.output) {
    return std::move(*compiled.output);
  }
  if (build.uses_nvcc) {
    throw error("cannot compile {} with nvcc{}", build.file.string(), advice_on_flags(build));
  }
  throw error("cannot compile {}{}", build.file.string(),
              extension_of(build.file) == ".cu" ? advice_after_clang(build)
                                                : advice_on_flags(build));
}

/// Gives PTX the runtime that `--runtime` names, where it has none linked in.
loader::program bound(loader::program code, const build_options &build) {
  const auto notify = [&](std::string_view notice) { build.notify(notice); };
  if (!build.uses_driver_runtime) {
    return loader::bind_system_calls(std::move(code), notify);
  }
  if (code.use_by_any_function().undefined.empty()) {
    return code;
  }
  const ptx::outline library(read_file(device_library(library_dir(), true, ".ptx")));
  return loader::bind_to_driver_runtime(std::move(code), library, notify);
}

loader::program with_runtime(loader::program code, const build_options &build) {
  code = loader::with_helper_kernels(bound(std::move(code), build));
  return loader::with_errno_zeroed(code).value_or(std::move(code));
}

} // namespace

std::string advice_on_flags(const build_options &build) {
  for (const std::string &flag : build.compiler_flags) {
    const std::string name = flag.substr(0, flag.find('='));
    const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::find(names, name) != names.end();
    };
    if (is_one_of({"-arch", "-code", "-gencode", "--gpu-architecture", "--generate-code"})) {
      return fmt::format("; in place of {}, give --arch sm_NN before the --", name);
    }
    if (is_one_of({"-G", "--device-debug"})) {
      return fmt::format("; in place of {}, give -g -O0 before the --", name);
    }
  }
  return "";
}

std::string advice_after_clang(const build_options &build) {
  if (std::string advice = advice_on_flags(build); !advice.empty()) {
    return advice;
  }
  if (may_turn_to_nvcc(build)) {
    return "; nvcc fails too, and --compiler nvcc shows its messages";
  }
  if (!build.no_toolkit && !find_toolkit_program("nvcc").empty()) {
    return "; if it needs nvcc, add --compiler nvcc";
  }
  return !build.toolkit_root().empty()
             ? ""
             : " (with ptxrt's prelude, which has less than a CUDA toolkit's headers)";
}

void check_input(const build_options &build) {
  check_readable(build.file);
  if (!is_program_source(build.file) && !has_extension(build.file, {".ll", ".bc"}) &&
      !is_compiled(build)) {
    throw error("cannot tell the language of {}: its name must end in .cu, .c, .cpp, .ll, .bc, "
                ".ptx or .fatbin",
                build.file.string());
  }
  check_encoding(build.file);
  if (is_compiled(build) && (build.emit_llvm || !build.compiler_flags.empty())) {
    throw error("{} is PTX already, so it takes no compiler flags and gives no LLVM IR",
                build.file.string());
  }
  if (build.uses_nvcc) {
    check_nvcc_input(build);
  }
}

typed_program finish_program(compilation compiled, const build_options &build) {
  loader::program code = loader::with_needed_version({build.file, output_of(compiled, build)});
  if (compiled.types && is_program_source(build.file)) {
    for (const ptx::function *each : code.user_kernels()) {
      if (!compiled.types->describes(*each)) {
        build.notify(fmt::format(
            "the compiler gives no types for kernel '{}', so its arguments are not fully checked",
            symbols.short_name(each->name)));
      }
    }
  }
  return {with_runtime(std::move(code), build),
          std::move(compiled.types).value_or(program_types())};
}

typed_program build_program(const build_options &build, bool with_types) {
  check_input(build);
  if (!is_compiled(build)) {
    return finish_program(compile(build, {.with_types = with_types}), build);
  }
  // With no architecture, a fat binary gives its oldest PTX, which runs on the most devices.
  uint32_t architecture = 0;
  for (const auto &each : all_architectures()) {
    architecture = each.name == build.architecture ? each.number : architecture;
  }
  loader::program code =
      link_libdevice(loader::read_image(build.file, read_file(build.file), architecture), build);
  program_types types = with_types ? read_dwarf_types(code.outline()) : program_types();
  return {with_runtime(std::move(code), build), std::move(types)};
}

void check_definitions(const loader::program &code,
                       const std::vector<const ptx::function *> &kernels,
                       const build_options &build) {
  const std::string problem =
      describe_undefined(code, kernels, [&] { return ir_with_lines(build); }, "");
  if (!problem.empty()) {
    throw error("{}", problem);
  }
}

std::string build_ir(const build_options &build, bool as_bitcode) {
  compilation compiled = compile(build, {.as_bitcode = as_bitcode});
  return output_of(compiled, build);
}

} // namespace ptxrt::toolchain
