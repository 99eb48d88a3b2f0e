// The `run` command, which launches a file's kernels, or builds and runs it if it has a main.
#include "cli/commands/commands.hpp"
#include "cli/commands/launch_program.hpp"
#include "cli/commands/run_setup.hpp"
#include "cli/commands/run_supervisor.hpp"
#include "cli/data/data_options.hpp"
#include "cli/support/standard_streams.hpp"
#include "loader/heap/stats.hpp"
#include "loader/printf/call_filter.hpp"
#include "toolchain/host_code.hpp"
#include "toolchain/programs/executable.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"

#include <ptxrt/std_support.hpp>

namespace ptxrt::cli {
namespace {

constexpr loader::setting_names flag_names = {.heap_size = "--heap",
                                              .buffer_size = "--buffer",
                                              .stack_size = "--stack",
                                              .checks_heap = "--heap-check",
                                              .hold_limit = "--hold-limit"};

void check_code(const kernel_selection &selection, const build_options &build,
                const run_options &options) {
  const loader::program &code = selection.code;
  if (build.uses_driver_runtime && code.is_linked_with_ptxrt()) {
    throw error("{} has ptxrt's own runtime linked in; compile it with --runtime driver",
                code.name());
  }
  const loader::runtime_use use = code.use_by(code.outline().kernels());
  if (options.shows_heap && use.driver_heap) {
    throw error("--heap-stats needs ptxrt's heap, and {} uses NVIDIA's", code.name());
  }
  if (const auto undefined = code.use_by(selection.kernels).undefined; !undefined.empty()) {
    const std::string_view name = undefined.front();
    throw error("{} calls '{}', which nothing defines{}", code.name(), symbols.full_name(name),
                name.starts_with("__nv_") ? "; libdevice's functions need a CUDA toolkit" : "");
  }
}

void launch_all(loader::runtime &running, const std::vector<loader::kernel> &kernels,
                const run_options &options, std::span<void *> values) {
  if (loader::holds_text_back(options.loader_options.lines)) {
    expect_held_output();
  }
  run_supervisor supervisor(running, options.timeout);
  for (const loader::kernel &each : kernels) {
    supervisor.now_running(each);
    const auto start = std::chrono::steady_clock::now();
    const double on_device = running.run(each, options.shape, values);
    const std::chrono::duration<double> in_all = std::chrono::steady_clock::now() - start;
    if (options.shows_time) {
      report(fmt::format("kernel '{}' took {:.4f} ms on the device, and {:.4f} ms with its output",
                         each.name(), on_device * 1e3, in_all.count() * 1e3));
    }
  }
}

void run_kernels(const build_options &build, const run_options &options,
                 const ptxrt::options &setup, const loader::device_choice &target) {
  const bool needs_types =
      !options.arguments.empty() || !options.variable_values.empty() || !options.dumps.empty();
  kernel_selection selection = select_kernels(build, options.kernels, needs_types);
  check_code(selection, build, options);
  std::vector<argument> parsed = parse_arguments(options.arguments, selection);

  loader::runtime running(target, setup, {flag_names, symbols, options.modes.check});
  const loader::context &owner = running.context();
  const auto current = owner.enter();
  // The arguments will own device memory, so they must be destroyed before the context.
  std::vector<argument> arguments = std::move(parsed);
  // Upload before loading the module, whose automatic stack shrinks to fit the remaining memory.
  std::vector<std::vector<std::byte>> values;
  std::vector<void *> pointers;
  pointers.reserve(arguments.size());
  for (argument &each : arguments) {
    pointers.push_back(values.emplace_back(each.upload(owner)).data());
  }

  const loader::module loaded = running.load(std::move(selection.code));
  std::vector<loader::kernel> kernels;
  for (const ptx::function *signature : selection.kernels) {
    kernels.push_back(loaded.find_kernel(*signature, symbols.short_name(signature->name)));
    kernels.back().check(options.shape);
  }

  const std::vector<argument> variable_values =
      set_variables(options.variable_values, arguments.size(), owner, loaded, selection.types);
  const std::vector<dump> dumps =
      parse_dumps(options.dumps, arguments, loaded, selection.types, setup.lines.json);

  if (!target.notice.empty()) {
    report(target.notice);
  }
  if (!loader::passes_any(loader::parse_filter(setup.lines.only_block, setup.lines.only_thread),
                          options.shape)) {
    report(fmt::format("no thread passes the filter, as the grid is {} and the block is {}; only "
                       "asserts will be shown",
                       to_string(options.shape.grid), to_string(options.shape.block)));
  }
  expect_dumps(dumps);
  launch_all(running, kernels, options, pointers);
  running.finish();
  // Listing the leaks may have found a damaged block, which fails the run.
  running.flush();
  write_dumps(dumps);
  if (options.shows_heap) {
    loader::report_heap(running.measure_heap(), report);
  }
}

/// Returns the exit code, or null if the file turns out to have no main.
std::optional<int> run_program(build_options build, const run_options &options,
                               const program_device &device) {
  // A signal waits until the folder is deleted.
  const signal_delay delay;
  build.is_interrupted = pending_signal;
  const temporary_folder scratch;
  const std::optional<std::filesystem::path> program =
      build_executable(build, {build.file}, scratch);
  if (!program || pending_signal() != 0) {
    return std::nullopt;
  }
  // Programs look for their data beside argv[0].
  std::vector<std::string> words = {std::filesystem::path(build.file).replace_extension()};
  append(words, options.program_arguments);
  return launch_program({*program, words}, device, build, options, scratch);
}

} // namespace

int run_command(build_options build, const run_options &options) {
  const ptxrt::options setup = runtime_options(build, options);
  check_input(build);
  const bool has_argv = !options.program_arguments.empty();
  if (has_argv && !options.launch_option.empty()) {
    throw error("--argv is for a program's main, and {} for one kernel; give only one kind",
                options.launch_option);
  }
  build.needs_lines = options.modes.check;
  const std::string device_name = apply_modes(options);
  const loader::device_choice target = open_device(device_name);
  if (build.architecture.empty()) {
    build.architecture = architecture_for(target.chosen.architecture());
  }

  if (extension_of(build.file) == ".cu" && (has_argv || mentions_main(build.file))) {
    if (!options.launch_option.empty()) {
      report(fmt::format("{} has a main, which is not run, because {} describes a launch",
                         build.file.string(), options.launch_option));
    } else if (const auto code = run_program(build, options, {device_name, target.notice})) {
      return *code;
    }
  }
  if (has_argv) {
    throw error("--argv needs a .cu file with a main, and {} is not one", build.file.string());
  }
  run_kernels(build, options, setup, target);
  return success;
}

} // namespace ptxrt::cli
