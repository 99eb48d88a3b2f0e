// The `compile` command.
#include "cli/commands/commands.hpp"
#include "cli/support/output_file.hpp"
#include "toolchain/build.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::cli {

void compile_command(const build_options &build, const std::filesystem::path &output) {
  check_input(build);
  check_writable(output);
  if (std::error_code missing; std::filesystem::equivalent(build.file, output, missing)) {
    throw error("the output would replace the input, {}", output.string());
  }
  if (!build.emit_llvm && has_extension(output, {".ll", ".bc"})) {
    throw error("{} would hold PTX; add --emit-llvm for LLVM IR", output.string());
  }
  write_file(output, build.emit_llvm ? build_ir(build, extension_of(output) == ".bc")
                                     : build_program(build, false).code.outline().source());
}

} // namespace ptxrt::cli
