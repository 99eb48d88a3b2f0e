// lib/ptxrt/ptxrt-clang, which runs clang by the recipe for CMake's ptxrt_add_kernels. That is its
// only caller, and has checked the arguments:
//
//   ptxrt-clang compile|merge|link CLANG sm_NN ptxrt|driver TOOLKIT|none OUTPUT INPUT... -- FLAG...
//   ptxrt-clang finish PTX
//
// `compile` makes bitcode of a source, and `merge` one text of all the bitcode. `link` lowers that
// text into a file beside it, and makes PTX of this. `finish` adds the kernel that runs its
// constructors and compiles its call sites, because ptxrt_attach never sees the text.
#include "loader/rewrite/sites/call_sites.hpp"
#include "loader/rewrite/startup.hpp"
#include "toolchain/errors/back_end_errors.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/recipe/rewrite_file.hpp"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

/// Whether it succeeded. Its stderr goes to the file `log`, if that is not empty. The small build
/// has no Boost.Process.
bool run_command(std::vector<std::string> command, const std::string &log) {
  std::vector<char *> pointers(command.size() + 1);
  std::ranges::transform(command, pointers.begin(), [](std::string &word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::runtime_error(fmt::format("cannot run {}: {}", command[0], std::strerror(failure)));
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

int main(int argc, char **argv) try {
  using namespace ptxrt::toolchain;
  const flag_list words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "finish") {
    using namespace ptxrt::loader;
    rewrite_file(words[1], words[1], [&](std::string_view text) {
      return with_compiled_sites(with_helper_kernels({words[1], std::string(text)}))
          .outline()
          .source();
    });
    return 0;
  }
  const auto separator = std::ranges::find(words, "--");
  constexpr int first_input = 6;
  if (separator == words.end() || separator - words.begin() <= first_input) {
    throw std::invalid_argument("this program is for ptxrt_add_kernels; use `ptxrt compile`");
  }
  const std::string &step = words[0];
  std::filesystem::path input = words[first_input];
  clang_job job = {.library_dir = std::filesystem::canonical("/proc/self/exe").parent_path(),
                   .extension = input.extension(),
                   .architecture = words[2],
                   .toolkit = words[4] == "none" ? "" : words[4],
                   .uses_driver_runtime = words[3] == "driver",
                   .does = step == "link" ? clang_job::step::link : clang_job::step::compile,
                   .other_units = {words.begin() + first_input + 1, separator}};
  if (step == "link") {
    rewrite_file(words[first_input], input.replace_extension(".lowered.ll"),
                 [&](std::string_view text) { return prepare_link(text, job); });
  }
  flag_list command = {words[1], "-fno-crash-diagnostics", "-O2"};
  append(command, clang_flags(job, {step == "merge" ? words.end() : separator + 1, words.end()}));
  append(command, {step == "compile" ? "-c" : "-S", input, "-o", words[5]});
  if (step != "link") {
    return run_command(command, "") ? 0 : 1;
  }
  const std::string log = input.replace_extension(".log");
  const bool is_linked = run_command(command, log);
  const std::string diagnostics = read_text(log);
  const std::string &merged = words[first_input];
  const std::string explanation =
      is_linked ? "" : explain_back_end(diagnostics, merged, [&] { return read_text(merged); }, {});
  std::fputs((explanation.empty() ? diagnostics : explanation).c_str(), stderr);
  return is_linked ? 0 : 1;
} catch (const std::exception &problem) {
  std::fprintf(stderr, "ptxrt-clang: %s\n", problem.what());
  return 2;
}
