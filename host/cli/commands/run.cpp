// The `run` command, which launches a file's kernels, or runs its main: on the host for a .cu
// file, and otherwise on the device.
#include "cli/commands/commands.hpp"
#include "cli/commands/launch_program.hpp"
#include "cli/commands/run_setup.hpp"
#include "cli/commands/run_supervisor.hpp"
#include "cli/data/data_options.hpp"
#include "cli/support/standard_streams.hpp"
#include "loader/heap/stats.hpp"
#include "loader/printf/call_filter.hpp"
#include "strings.hpp"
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
                                              .hold_limit = "--hold-limit",
                                              .cooperative = "--cooperative"};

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
  std::vector<const ptx::function *> launched = selection.kernels;
  for (const char *helper : {ptx::startup_kernel, ptx::main_kernel}) {
    if (const ptx::function *const found = code.outline().find_function(helper)) {
      launched.push_back(found);
    }
  }
  check_definitions(code, launched, build);
}

/// Runs a module's constructors or destructors under the timeout, if it has any.
void supervise_step(loader::runtime &running, const loader::module &loaded,
                    const run_options &options, std::string_view noun,
                    const std::function<void()> &step) {
  if (loaded.code().outline().find_function(ptx::startup_kernel) != nullptr) {
    run_supervisor supervisor(running, options.timeout);
    supervisor.now_running(fmt::format("a {} of {}", noun, loaded.code().name()));
    step();
  }
}

/// Loads the run's only module, and so knows whether `--only-line` can be met.
loader::module load_alone(loader::runtime &running, loader::program code,
                          const run_options &options) {
  std::optional<run_supervisor> supervisor;
  if (options.timeout && options.modes.checks()) {
    supervisor.emplace(running, options.timeout).now_running("the loading of " + code.name());
  }
  loader::module loaded = running.load(std::move(code));
  if (const std::vector<std::string> problems = running.take_line_problems(); !problems.empty()) {
    throw error("{}", join(problems, "\nptxrt: "));
  }
  return loaded;
}

/// Gives the reports that follow the last kernel. `before_statistics` may print too.
void finish_run(
    loader::runtime &running, const run_options &options,
    const std::function<void()> &before_statistics = [] {}) {
  running.finish();
  // Listing the leaks may have found a damaged block, which fails the run.
  running.flush();
  before_statistics();
  if (options.shows_heap) {
    loader::report_heap(running.measure_heap(), report);
  }
}

/// Programs look for their data beside argv[0].
std::vector<std::string> argv_for(const build_options &build, const run_options &options) {
  std::vector<std::string> words = {std::filesystem::path(build.file).replace_extension()};
  append(words, options.program_arguments);
  return words;
}

void launch_all(loader::runtime &running, const std::vector<loader::kernel> &kernels,
                const run_options &options, std::span<void *> values) {
  if (loader::holds_text_back(options.loader_options.lines)) {
    expect_held_output();
  }
  run_supervisor supervisor(running, options.timeout);
  for (const loader::kernel &each : kernels) {
    supervisor.now_running(fmt::format("kernel '{}'", shortened_name(each.name())));
    const auto start = std::chrono::steady_clock::now();
    const double on_device = running.run(each, options.shape, values);
    const std::chrono::duration<double> in_all = std::chrono::steady_clock::now() - start;
    if (options.shows_time) {
      report(fmt::format("kernel '{}' took {:.4f} ms on the device, and {:.4f} ms with its output",
                         each.name(), on_device * 1e3, in_all.count() * 1e3));
    }
  }
}

void run_kernels(kernel_selection selection, const run_options &options,
                 const ptxrt::options &setup, const loader::device_choice &target) {
  std::vector<argument> parsed = parse_arguments(options.arguments, selection);

  loader::runtime running(target, setup, {flag_names, symbols, options.modes.checks()});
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

  const loader::module loaded = load_alone(running, std::move(selection.code), options);
  std::vector<loader::kernel> kernels;
  for (const ptx::function *signature : selection.kernels) {
    const loader::kernel found =
        loaded.find_kernel(*signature, symbols.short_name(signature->name));
    kernels.push_back(options.is_cooperative ? found.cooperative() : found);
    kernels.back().check(options.shape);
  }

  // This comes before --set, as it would before a host program's copy.
  supervise_step(running, loaded, options, "constructor", [&] { running.start(loaded); });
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
  if (loaded.code().outline().find_variable(ptx::destructor_marker) == nullptr) {
    finish_run(running, options, [&] { write_dumps(dumps); });
    return;
  }
  // The dumps show what the kernels left, and the leaks what the destructors did.
  write_dumps(dumps);
  supervise_step(running, loaded, options, "destructor", [&] { running.stop(loaded.handle()); });
  finish_run(running, options);
}

/// Returns the exit code.
int run_main_on_device(loader::program code, const std::vector<std::string> &words,
                       const run_options &options, const ptxrt::options &setup,
                       const loader::device_choice &target) {
  if (!options.launch_option.empty()) {
    throw error("{} is for a kernel, and {} has only a main, which one thread runs",
                options.launch_option, code.name());
  }
  loader::runtime running(target, setup, {flag_names, symbols, options.modes.checks()});
  const auto current = running.context().enter();
  const loader::module loaded = load_alone(running, std::move(code), options);
  if (!target.notice.empty()) {
    report(target.notice);
  }
  if (loader::holds_text_back(setup.lines)) {
    expect_held_output();
  }
  std::optional<run_supervisor> supervisor(std::in_place, running, options.timeout);
  supervisor->now_running("main");
  const auto start = std::chrono::steady_clock::now();
  const int status = running.run_main(loaded, words);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  supervisor.reset();
  if (options.shows_time) {
    report(fmt::format("main took {:.4f} ms with its output", took.count()));
  }
  finish_run(running, options);
  return status;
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
  return launch_program({*program, argv_for(build, options)}, device, build, options, scratch);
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
  build.needs_lines = build.needs_lines.value_or(true);
  build.is_for_check = options.modes.checks();
  build.is_for_find_nan = options.modes.finds_nan;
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
  const bool needs_types =
      !options.arguments.empty() || !options.variable_values.empty() || !options.dumps.empty();
  kernel_selection selection = has_argv ? kernel_selection{build_program(build, false)}
                                        : select_kernels(build, options.kernels, needs_types);
  if (has_argv && !selection.code.has_main()) {
    throw error("--argv needs a .cu file with a main, or another file with a main and no kernel, "
                "and {} is neither",
                build.file.string());
  }
  check_code(selection, build, options);
  int status = success;
  if (selection.code.has_main()) {
    status = run_main_on_device(std::move(selection.code), argv_for(build, options), options, setup,
                                target);
  } else {
    run_kernels(std::move(selection), options, setup, target);
  }
  std::fflush(stdout);
  return target.chosen.api().end_run(false) && status == success ? kernel_failed : status;
}

} // namespace ptxrt::cli
