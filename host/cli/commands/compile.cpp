// The `compile` and `lower` commands.
#include "cli/commands/commands.hpp"
#include "cli/support/output_file.hpp"
#include "loader/rewrite/sites/call_sites.hpp"
#include "toolchain/build.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/ir/lower.hpp"
#include "toolchain/ir/syntax.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::cli {

void compile_command(const build_options &build, const std::filesystem::path &output,
                     bool allows_undefined) {
  check_input(build);
  check_writable(output);
  if (std::error_code missing; std::filesystem::equivalent(build.file, output, missing)) {
    throw error("the output would replace the input, {}", output.string());
  }
  if (!build.emit_llvm && has_extension(output, {".ll", ".bc"})) {
    throw error("{} would hold PTX; add --emit-llvm for LLVM IR", output.string());
  }
  if (build.emit_llvm) {
    write_file(output, build_ir(build, extension_of(output) == ".bc"));
    return;
  }
  loader::program code = build_program(build, false).code;
  // A module has one table of call sites, so PTX that is yet to be linked gets it when it loads.
  if (!allows_undefined) {
    check_definitions(code, code.outline().kernels(), build);
    code = loader::with_compiled_sites(std::move(code));
  }
  write_file(output, code.outline().source());
}

void lower_command(const std::filesystem::path &input, const std::filesystem::path &output,
                   const ir::lowering_options &options) {
  const std::filesystem::path file = input == "-" ? "/dev/stdin" : input;
  const std::string bytes = read_file(file);
  std::string_view text = bytes;
  ir::consume(text, byte_order_mark);
  // A hand-written file may lay out an instruction in a way that the pass would miss.
  if (!is_ir(text)) {
    throw error("{} is not IR as LLVM prints it, which starts with '; ModuleID'; pass it through "
                "`llvm-link -S` first",
                input == "-" ? "the input" : input.string());
  }
  write_file(output, ir::lower(text, options));
}

} // namespace ptxrt::cli
