// Builds a whole program in one run of nvcc. Its PTX makes NVIDIA's system calls, and is bound as
// it loads.
#include "strings.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/programs/program_build.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::toolchain {
namespace {

/// The file, or a stand-in whose name nvcc takes.
std::filesystem::path name_for_nvcc(const program_request &request, size_t index) {
  const std::filesystem::path &file = request.inputs[index];
  if (is_plain_for_nvcc(file) && file.extension() == extension_of(file)) {
    return file;
  }
  const std::string name = fmt::format("input{}{}", index, extension_of(file));
  if (is_program_source(file)) {
    return request.scratch.write(name, include_line(std::filesystem::absolute(file)));
  }
  std::filesystem::create_symlink(std::filesystem::absolute(file), request.scratch / name);
  return request.scratch / name;
}

/// nvcc splits the value of -Xlinker at commas, and gives it to a shell. A file of options passes
/// through both, and the host compiler expands it in place.
flag_list runtime_flags_for_nvcc(const program_request &request) {
  flag_list words = runtime_library_flags(library_dir());
  // A header may have included <omp.h>.
  append(words, {"--push-state", "--as-needed", "-lgomp", "--pop-state"});
  const std::string text = join(words, "\n-Xlinker ", [](const std::string &word) {
    std::string escaped;
    for (const char letter : word) {
      escaped.append({'\\', letter});
    }
    return escaped;
  });
  // With `-cudart none`, nvcc would skip the device link. Our library comes before the toolkit's.
  return {"-cudart=shared", "--cudadevrt=none", "-Xlinker",
          fmt::format("\"@{}\"", request.scratch.write("link.txt", text).string())};
}

} // namespace

program_attempt build_with_nvcc(const program_request &request) {
  const build_options &build = request.build;
  flag_list flags = nvcc_flags(build);
  append(flags, {fmt::format("-O{}", build.optimization), "-o", request.output});
  if (build.debug) {
    flags.emplace_back("-g");
  }
  if (request.is_relocatable) {
    flags.emplace_back("-rdc=true");
  }
  if (request.has_per_thread_streams) {
    flags.emplace_back("--default-stream=per-thread");
  }
  if (request.uses_openmp) {
    flags.emplace_back("-Xcompiler=-fopenmp");
  }
  for (size_t index = 0; index < request.inputs.size(); ++index) {
    flags.push_back(name_for_nvcc(request, index));
  }
  append(flags, build.compiler_flags);
  append(flags, runtime_flags_for_nvcc(request));
  const process_result result = run_process({find_toolkit_program("nvcc"), std::move(flags)});
  const std::string names =
      join(request.inputs, ", ", [](const std::filesystem::path &file) { return file.string(); });
  return {result.out + result.err,
          result.succeeded ? "" : fmt::format("cannot build {} with nvcc", names)};
}

} // namespace ptxrt::toolchain
