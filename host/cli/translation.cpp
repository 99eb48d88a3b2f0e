#include "cli/translation.hpp"

#include "cli/architectures.hpp"
#include "cli/clang.hpp"
#include "cli/files.hpp"
#include "cli/nvcc.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

process_call compiler_call(const build_options &build, const std::optional<std::string> &input,
                           bool as_bitcode = false) {
  if (build.uses_nvcc) {
    return nvcc_call(build, input);
  }
  const std::optional<toolkit> kit = toolkit_for(build);
  const std::string target = build.architecture.empty() ? default_architecture : build.architecture;
  const std::string kind = extension_of(build.file);
  clang_command clang;
  if (kind == ".cu") {
    clang.target_cuda(kit, ptx_version_for(target));
    clang.add({"--cuda-gpu-arch=" + target});
  } else {
    clang.target_nvptx(target, ptx_version_for(target));
    if (kind == ".c") {
      clang.read_c();
    } else {
      clang.read_ir();
    }
    if (kit) {
      clang.link(kit->libdevice());
    }
  }
  clang.link_runtime(build.driver_runtime);
  clang.add({fmt::format("-O{}", build.optimization), as_bitcode ? "-c" : "-S"});
  if (build.debug) {
    clang.add({"-g"});
  }
  if (build.emit_llvm) {
    clang.add({"-emit-llvm"});
  }
  clang.add(build.compiler_flags);
  // clang puts ./ before an included name, which would show in a failed assert.
  if (input && has_extension(build.file, {".cu", ".c"}) && !build.file.string().starts_with("./")) {
    clang.add({"-fmacro-prefix-map=./="});
  }
  clang.add({"-o", "-", input ? "-" : build.file.string()});
  return clang.call(input.value_or(""));
}

/// The same compilation with full debug information, and as little else as can be. It runs apart,
/// because debug information would change the code that is launched.
build_options options_for_types(build_options build) {
  std::vector<std::string> &flags = build.compiler_flags;
  // The two would write the same files.
  std::erase_if(flags, [](const std::string &flag) {
    return flag == "-keep" || flag == "--keep" || flag.find("-save-temps") < 2;
  });
  flags.emplace_back("-w");
  if (build.uses_nvcc) {
    // -G alone defines __CUDACC_DEBUG__, and with -dopt it gives no types. So unless the real
    // compilation has -G alone, nvcc's compiler proper is asked, behind the preprocessor.
    const auto is_dopt = [](const std::string &flag) { return flag.find("-dopt") < 2; };
    if (!build.debug || build.optimization != 0 || std::ranges::any_of(flags, is_dopt)) {
      build.debug = false;
      build.optimization = 0;
      flags.emplace_back("-Xcicc=-g");
    }
  } else {
    build.emit_llvm = true;
    // `standalone` defines a struct that is only pointed at. The driver refuses it for NVPTX.
    flags.insert(flags.end(),
                 {"-Xclang", "-debug-info-kind=standalone", "-Xclang", "-disable-llvm-passes"});
  }
  return build;
}

std::string read_without_mark(const fs::path &file) {
  const std::string text = read_file(file);
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// What the compiler gets on stdin. Null where it can be given the file's name.
std::optional<std::string> input_for(const build_options &build, std::string_view suffix) {
  const fs::path &file = build.file;
  // clang takes such names for options or files of options.
  const bool is_plain = build.uses_nvcc ? is_plain_for_nvcc(file)
                                        : file.string().find_first_of("-@") != 0 &&
                                              !file.filename().string().starts_with('@');
  if (has_extension(file, {".ll", ".bc"})) {
    // To clang, a byte-order mark in IR is junk.
    const bool is_clean = is_plain && !fs::is_fifo(file) &&
                          first_bytes(file, byte_order_mark.size()) != byte_order_mark;
    return is_clean ? std::nullopt : std::optional(read_without_mark(file));
  }
  if (fs::is_fifo(file)) {
    std::ostringstream text;
    text << "#line 1 " << std::quoted(file.string()) << '\n' << read_without_mark(file);
    return text.str();
  }
  if (is_plain && suffix.empty()) {
    return std::nullopt;
  }
  // nvcc keeps stdin in a temporary folder, where a relative name would be looked for.
  return include_line(build.uses_nvcc ? fs::absolute(file) : file).append(suffix);
}

} // namespace

std::optional<toolkit> toolkit_for(const build_options &build) {
  return build.no_toolkit ? std::nullopt : find_toolkit();
}

translation translate(build_options build, const translation_request &request) {
  const std::optional<std::string> input = input_for(build, request.suffix);
  // The text of a pipe must still find the headers beside it.
  if (fs::is_fifo(build.file)) {
    build.compiler_flags.insert(build.compiler_flags.begin(),
                                "-I" + fs::absolute(build.file).parent_path().string());
  }
  // `fast` would fuse inside libdevice too, and spoil its accuracy.
  std::ranges::replace(build.compiler_flags, std::string("-ffp-contract=fast"),
                       std::string("-ffp-contract=fast-honor-pragmas"));
  std::vector<process_call> calls = {compiler_call(build, input, request.as_bitcode)};
  if (request.with_types) {
    calls.push_back(compiler_call(options_for_types(build), input));
  }
  std::vector<process_result> results = run_processes(calls);
  translation result = {.diagnostics = without_noise(results[0].err)};
  if (!results[0].succeeded) {
    return result;
  }
  result.output = std::move(results[0].out);
  if (!request.with_types) {
    return result;
  }
  if (!results[1].succeeded) {
    result.diagnostics += fmt::format("{}ptxrt: {} does not compile with debug information, so "
                                      "only its PTX tells the types of arguments\n",
                                      without_noise(results[1].err), build.file.string());
  } else if (build.uses_nvcc) {
    result.types = read_dwarf_types(program(build.file, std::move(results[1].out)).outline());
  } else {
    result.types = read_ir_types(results[1].out);
  }
  return result;
}

} // namespace ptxrt::cli
