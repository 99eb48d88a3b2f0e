#include "cli/compile.hpp"

#include "cli/binding.hpp"
#include "cli/files.hpp"
#include "cli/libdevice.hpp"
#include "cli/nvcc.hpp"
#include "cli/standard_streams.hpp"
#include "loader/program/names.hpp"

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

/// LLVM puts labels in debug sections whatever the PTX version, and they need 7.0.
std::string with_version_for_debug_sections(std::string ptx) {
  constexpr std::string_view needed = "\n.version 7.0";
  const size_t version = ptx.find("\n.version 6.");
  if (version != std::string::npos && ptx.find("\n\t.section\t.debug_info") != std::string::npos) {
    ptx.replace(version, needed.size(), needed);
  }
  return ptx;
}

/// Some flags that nvcc's users bring along clash with those that ptxrt gives either compiler.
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
  if (std::string advice = advice_on_flags(build);
      !advice.empty() || extension_of(build.file) != ".cu") {
    return advice;
  }
  if (!build.no_toolkit && !find_nvcc().empty()) {
    return "; if it needs nvcc, add --compiler nvcc";
  }
  return toolkit_for(build)
             ? ""
             : " (with ptxrt's prelude, which has less than a CUDA toolkit's headers)";
}

/// Shows the diagnostics, and throws if the compiler failed.
std::string output_of(translation &translated, const build_options &build) {
  print_diagnostic(translated.diagnostics);
  if (translated.output) {
    return std::move(*translated.output);
  }
  if (build.uses_nvcc) {
    throw error("cannot compile {} with nvcc{}", build.file.string(), advice_on_flags(build));
  }
  throw error("cannot compile {}{}", build.file.string(), advice_after_clang(build));
}

program read_ptx(const build_options &build) {
  program code(build.file, read_file(build.file));
  if (const std::optional<toolkit> kit = toolkit_for(build); kit && needs_libdevice(code)) {
    return {build.file, with_libdevice(code, *kit)};
  }
  return code;
}

} // namespace

void check_input(const build_options &build) {
  check_readable(build.file);
  const std::string kind = extension_of(build.file);
  if (!has_extension(build.file, {".cu", ".c", ".ll", ".bc", ".ptx"})) {
    throw error("cannot tell the language of {}: its name must end in .cu, .c, .ll, .bc or .ptx",
                build.file.string());
  }
  if (const std::string mark = first_bytes(build.file, 2);
      mark == "\xFF\xFE" || mark == "\xFE\xFF") {
    throw error("{} is in UTF-16; save it as UTF-8, as `iconv -f UTF-16 -t UTF-8` does",
                build.file.string());
  }
  if (kind == ".ptx" && (build.emit_llvm || !build.compiler_flags.empty())) {
    throw error("{} is PTX already, so it takes no compiler flags and gives no LLVM IR",
                build.file.string());
  }
  if (build.uses_nvcc) {
    check_nvcc_input(build);
  }
}

typed_program finish_program(translation translated, const build_options &build) {
  program code(build.file, with_version_for_debug_sections(output_of(translated, build)));
  if (translated.types && has_extension(build.file, {".cu", ".c"})) {
    for (const ptx::function *each : code.outline().kernels()) {
      if (!translated.types->describes(*each)) {
        report(fmt::format(
            "the compiler gives no types for kernel '{}', so its arguments are not fully checked",
            short_name(each->name)));
      }
    }
  }
  return {with_runtime(std::move(code), build),
          std::move(translated.types).value_or(program_types())};
}

typed_program build_program(const build_options &build, bool with_types) {
  check_input(build);
  if (extension_of(build.file) != ".ptx") {
    return finish_program(translate(build, {.with_types = with_types}), build);
  }
  program code = read_ptx(build);
  program_types types = with_types ? read_dwarf_types(code.outline()) : program_types();
  return {with_runtime(std::move(code), build), std::move(types)};
}

void compile_to(const build_options &build, const fs::path &output) {
  check_input(build);
  check_writable(output);
  if (std::error_code missing; fs::equivalent(build.file, output, missing)) {
    throw error("the output would replace the input, {}", output.string());
  }
  if (!build.emit_llvm && has_extension(output, {".ll", ".bc"})) {
    throw error("{} would hold PTX; add --emit-llvm for LLVM IR", output.string());
  }
  if (build.emit_llvm) {
    translation translated = translate(build, {.as_bitcode = extension_of(output) == ".bc"});
    write_file(output, output_of(translated, build));
  } else {
    write_file(output, build_program(build, false).code.outline().source());
  }
}

} // namespace ptxrt::cli
