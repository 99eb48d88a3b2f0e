#include "toolchain/compile.hpp"

#include "loader/program/program.hpp"
#include "loader/rewrite/sites/runtime_functions.hpp"
#include "toolchain/build.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/ir/lower.hpp"
#include "toolchain/ir/module.hpp"
#include "toolchain/link_errors.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/support/input_file.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

clang_job job_for(const build_options &build, clang_job::step does) {
  return {.library_dir = library_dir(),
          .extension = extension_of(build.file),
          .architecture = build.architecture,
          .toolkit = build.toolkit_root(),
          .uses_driver_runtime = build.uses_driver_runtime,
          .does = does,
          .is_only_unit = true};
}

/// nvcc gives PTX, and clang unoptimised IR.
process_call compiler_call(const build_options &build, const std::optional<std::string> &input) {
  if (build.uses_nvcc) {
    return nvcc_call(build, input);
  }
  flag_list flags = {fmt::format("-O{}", build.optimization), "-S"};
  if (build.debug) {
    flags.emplace_back("-g");
  } else if (build.needs_lines == true && is_program_source(build.file)) {
    flags.emplace_back(clang_line_tables);
  }
  append(flags, clang_flags(job_for(build, clang_job::step::compile), build.compiler_flags));
  // clang puts ./ before an included name, which would show in a failed assert.
  if (input && is_program_source(build.file) && !build.file.string().starts_with("./")) {
    flags.emplace_back("-fmacro-prefix-map=./=");
  }
  append(flags, {"-o", "-", input ? "-" : build.file.string()});
  return clang_call(std::move(flags), input.value_or(""));
}

/// The same compilation with full debug information, and with no optimisation. It is a
/// separate run, because debug information would change the code that is launched.
build_options options_for_types(build_options build) {
  std::vector<std::string> &flags = build.compiler_flags;
  // Both compilations would write the same intermediate files.
  std::erase_if(flags, [](const std::string &flag) {
    return flag == "-keep" || flag == "--keep" || flag.find("-save-temps") < 2;
  });
  flags.emplace_back("-w");
  build.needs_lines = false;
  if (build.uses_nvcc) {
    // Adding -G would define __CUDACC_DEBUG__, and -G with -dopt gives no types. So unless the real
    // compilation has a plain -G, pass -g straight to cicc, which runs after the preprocessor.
    const auto is_dopt = [](const std::string &flag) { return flag.find("-dopt") < 2; };
    if (!build.debug || build.optimization != 0 || std::ranges::any_of(flags, is_dopt)) {
      build.debug = false;
      build.optimization = 0;
      flags.emplace_back("-Xcicc=-g");
    }
  } else {
    // `standalone` also describes structs that are only pointed at. It needs -Xclang on NVPTX.
    append(flags, {"-Xclang", "-debug-info-kind=standalone"});
  }
  return build;
}

std::string read_without_bom(const fs::path &file) {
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
    return is_clean ? std::nullopt : std::optional(read_without_bom(file));
  }
  if (fs::is_fifo(file)) {
    std::ostringstream text;
    text << "#line 1 " << std::quoted(file.string()) << '\n' << read_without_bom(file);
    return text.str();
  }
  if (is_plain && suffix.empty()) {
    return std::nullopt;
  }
  // nvcc keeps stdin in a temporary folder, where a relative name would be looked for.
  return include_line(build.uses_nvcc ? fs::absolute(file) : file).append(suffix);
}

/// Optimising printf's writer would take most of a small file's time, and compiled call sites drop
/// it. So the IR gets this definition, which keeps the library's out, and the PTX the real one.
constexpr std::string_view ring_write_stand_in =
    "\ndefine linkonce hidden i32 @ptxrt_ring_write(ptr %format, ptr %packed, i8 zeroext %mode, "
    "i32 %site) convergent noinline nounwind {\n  ret i32 0\n}\n";

/// clang refuses variable-length arrays for NVPTX, although the back end has them. For SYCL it does
/// so only in what a SYCL kernel reaches, and C has none.
constexpr const char *as_sycl = "-fsycl-is-device";

/// Adds the flags with which clang takes a program that it has refused so. False if there are none.
bool add_remedy(build_options &build, const std::string &diagnostics) {
  const auto says = [&](const char *words) { return diagnostics.find(words) != std::string::npos; };
  const auto add = [&](const flag_list &flags) {
    const bool is_new = std::ranges::count(build.compiler_flags, flags.back()) == 0;
    append(build.compiler_flags, flags);
    return is_new;
  };
  // A pipe cannot be read again.
  if (build.uses_nvcc || fs::is_fifo(build.file)) {
    return false;
  }
  if (extension_of(build.file) == ".c" && says("variable length arrays are not supported")) {
    return add({"-femit-all-decls", "-Xclang", as_sycl});
  }
  // The program has a name of the C library for something of its own.
  const auto clashes = {"is ambiguous", "follows non-static", "conflicting types", "redefinition"};
  return (says("ptxrt/libc/") || says("libc_overloads.h")) && std::ranges::any_of(clashes, says) &&
         add({"-DPTXRT_MINIMAL_LIBC"});
}

/// Runs the front end, and with `with_types` a second one for the types.
std::vector<process_result> run_front_end(const build_options &build,
                                          const std::optional<std::string> &input,
                                          bool with_types) {
  std::vector<process_call> calls = {compiler_call(build, input)};
  if (with_types) {
    calls.push_back(compiler_call(options_for_types(build), input));
  }
  std::vector<process_result> results = run_processes(calls);
  build_options remedied = build;
  if (results[0].succeeded || !add_remedy(remedied, results[0].err)) {
    return results;
  }
  std::vector<process_result> retried = run_front_end(remedied, input, with_types);
  // With fewer names declared, new errors would hide the clash.
  if (!retried[0].succeeded && remedied.compiler_flags.back() != as_sycl) {
    return results;
  }
  if (retried[0].succeeded && remedied.compiler_flags.back() == as_sycl) {
    // SYCL forbids recursion, and C does not.
    ir::module code(retried[0].out);
    code.drop_attribute("norecurse");
    retried[0].out = code.text();
  }
  return retried;
}

/// Replaces the front end's IR by the final output.
void link(compilation &compiled, const build_options &build, bool as_bitcode) {
  flag_list flags = {as_bitcode ? "-c" : "-S", "-o", "-"};
  if (build.emit_llvm) {
    // Otherwise clang 22 prints two values of a linked function under one name.
    append(flags, {"-emit-llvm", "-fno-discard-value-names"});
  }
  const bool defers_writer = !build.emit_llvm && !build.uses_driver_runtime &&
                             compiled.output->find("ptxrt_ring_write") == std::string::npos;
  if (defers_writer) {
    *compiled.output += ring_write_stand_in;
  }
  process_result linked = run_process(
      link_call(*compiled.output, job_for(build, clang_job::step::link), build, std::move(flags)));
  if (linked.succeeded) {
    compiled.diagnostics += without_noise(linked.err);
    compiled.output =
        defers_writer
            ? std::string(loader::with_real_ring_write({build.file, std::move(linked.out)})
                              .outline()
                              .source())
            : std::move(linked.out);
  } else {
    compiled.diagnostics +=
        explain_link_step(linked.err, build.file, [&] { return ir_with_lines(build); });
    compiled.output.reset();
  }
}

compilation compile_once(build_options build, const compile_request &request) {
  if (build.architecture.empty()) {
    build.architecture = default_architecture;
  }
  const std::optional<std::string> input = input_for(build, request.suffix);
  // The text of a pipe must still find the headers beside it.
  if (fs::is_fifo(build.file)) {
    build.compiler_flags.insert(build.compiler_flags.begin(),
                                "-I" + fs::absolute(build.file).parent_path().string());
  }
  std::vector<process_result> results = run_front_end(build, input, request.with_types);
  compilation result = {.diagnostics = without_noise(results[0].err)};
  if (!results[0].succeeded) {
    return result;
  }
  result.output = std::move(results[0].out);
  if (!build.uses_nvcc && is_ir(*result.output)) {
    link(result, build, request.as_bitcode);
  }
  if (!result.output || !request.with_types) {
    return result;
  }
  if (!results[1].succeeded) {
    result.diagnostics += fmt::format("{}ptxrt: {} does not compile with debug information, so "
                                      "only its PTX tells the types of arguments\n",
                                      without_noise(results[1].err), build.file.string());
  } else if (build.uses_nvcc) {
    result.types =
        read_dwarf_types(loader::program(build.file, std::move(results[1].out)).outline());
  } else {
    // Lowering gives a kernel the name of its alias.
    result.types = read_ir_types(ir::lower(results[1].out, {.llvm = ir::own_llvm}));
  }
  return result;
}

} // namespace

std::string ir_with_lines(build_options build) {
  if (build.uses_nvcc || fs::is_fifo(build.file) ||
      has_extension(build.file, {".ptx", ".fatbin", ".cubin"})) {
    return "";
  }
  if (extension_of(build.file) == ".ll") {
    return read_without_bom(build.file);
  }
  if (build.architecture.empty()) {
    build.architecture = default_architecture;
  }
  build.needs_lines = true;
  return run_front_end(build, input_for(build, ""), false)[0].out;
}

compilation compile(build_options build, const compile_request &request) {
  compilation first = compile_once(build, request);
  // A pipe cannot be read again.
  if (first.output || extension_of(build.file) != ".cu" || fs::is_fifo(build.file) ||
      !may_turn_to_nvcc(build) || !advice_on_flags(build).empty()) {
    return first;
  }
  build.uses_nvcc = true;
  compilation second = compile_once(build, request);
  second.diagnostics.insert(0, notice_of_nvcc(build.file.string()));
  return second.output ? std::move(second) : std::move(first);
}

} // namespace ptxrt::toolchain
