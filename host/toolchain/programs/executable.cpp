#include "toolchain/programs/executable.hpp"

#include "toolchain/build.hpp"
#include "toolchain/host_code.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/programs/program_build.hpp"
#include "toolchain/recipe/architectures.hpp"
#include "toolchain/support/input_file.hpp"

#include <algorithm>
#include <regex>

namespace ptxrt::toolchain {
namespace {

void check_program_input(const std::filesystem::path &file) {
  check_readable(file);
  if (!is_program_source(file) && !has_extension(file, {".o", ".a", ".so"})) {
    throw error("cannot build {} into a program: its name must end in .cu, .cpp, .cc, .cxx, .c, "
                ".o, .a or .so",
                file.string());
  }
  if (std::filesystem::is_fifo(file)) {
    throw error("{} is a pipe, and a program's files must be read more than once", file.string());
  }
  check_encoding(file);
}

/// Removes the flags that match `form`, and returns the last. nvcc's may have their value in the
/// next word.
std::string take_flags(std::vector<std::string> &flags, const std::regex &form) {
  // The bound keeps std::regex's recursion shallow.
  const auto matches = [&](const std::string &flag) {
    return flag.size() < 64 && std::regex_match(flag, form);
  };
  std::string last;
  std::vector<std::string> others;
  for (auto each = flags.begin(); each != flags.end(); ++each) {
    const std::string joined = each + 1 == flags.end() ? "" : *each + "=" + each[1];
    if (!joined.empty() && (*each == "-Xclang" || *each == "-Xcompiler")) {
      others.push_back(*each);
      others.push_back(*++each);
    } else if (matches(*each)) {
      last = *each;
    } else if (matches(joined)) {
      last = joined;
      ++each;
    } else {
      others.push_back(*each);
    }
  }
  flags = std::move(others);
  return last;
}

/// These two settings need more than one flag of clang's, so either compiler's spelling is taken.
void take_settings(program_request &request) {
  std::vector<std::string> &flags = request.build.compiler_flags;
  const std::string linking = take_flags(
      flags, std::regex("(-rdc|--relocatable-device-code)=(true|false)|-f(no-)?gpu-rdc"));
  request.is_relocatable = linking.ends_with("true") || linking == "-fgpu-rdc";
  const std::string stream =
      take_flags(flags, std::regex("(--?|-fgpu-)default-stream=(per-thread|legacy|null)|"
                                   "-D=?CUDA_API_PER_THREAD_DEFAULT_STREAM(=.*)?"));
  request.has_per_thread_streams = stream.ends_with("per-thread") || stream.starts_with("-D");
}

/// By the words of GNU ld and gold, and of lld and mold.
bool lacks_main(const program_attempt &attempt) {
  static const std::regex complaint("undefined (reference to [`']main'|symbol: main\n)");
  return !attempt.failure.empty() && std::regex_search(attempt.diagnostics, complaint);
}

/// Tries nvcc too, if clang fails and the user has chosen neither.
program_attempt build_with_either(const program_request &request) {
  const build_options &build = request.build;
  if (build.uses_nvcc) {
    check_nvcc_options(build);
    program_attempt attempt = build_with_nvcc(request);
    attempt.failure += attempt.failure.empty() ? "" : advice_on_flags(build);
    return attempt;
  }
  program_attempt first = build_with_clang(request);
  if (first.failure.empty() || lacks_main(first)) {
    return first;
  }
  if (may_turn_to_nvcc(build)) {
    program_attempt second = build_with_nvcc(request);
    if (second.failure.empty()) {
      second.diagnostics.insert(
          0,
          notice_of_nvcc(request.inputs.size() == 1 ? request.inputs[0].string() : "the program"));
    }
    if (second.failure.empty() || lacks_main(second)) {
      return second;
    }
  }
  first.failure += advice_after_clang(build);
  return first;
}

} // namespace

std::optional<std::filesystem::path>
build_executable(const build_options &build, const std::vector<std::filesystem::path> &inputs,
                 const temporary_folder &scratch) {
  std::ranges::for_each(inputs, check_program_input);
  program_request request = {build, inputs, scratch, scratch / "program"};
  if (build.architecture.empty()) {
    request.build.architecture = default_architecture;
  }
  take_settings(request);
  request.uses_openmp = std::ranges::any_of(
      inputs, [](const auto &file) { return is_program_source(file) && includes_openmp(file); });

  const program_attempt attempt = build_with_either(request);
  if (lacks_main(attempt)) {
    return std::nullopt;
  }
  build.diagnostics(attempt.diagnostics);
  if (!attempt.failure.empty()) {
    throw error("{}", attempt.failure);
  }
  if (!std::filesystem::exists(request.output)) {
    throw error("the compiler made no executable; leave out flags such as -c, -E and -o");
  }
  return request.output;
}

} // namespace ptxrt::toolchain
