#include "cli/command_line.hpp"

#include "cli/commands/commands.hpp"
#include "cli/support/option_values.hpp"
#include "cli/support/standard_streams.hpp"
#include "loader/printf/line_filter.hpp"
#include "strings.hpp"
#include "toolchain/recipe/clang_flags.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

namespace ptxrt::cli {
namespace {

constexpr const char *main_examples = R"(
Examples:
  ptxrt run app.cu
  ptxrt run hello.cu --grid 2 --block 4
  ptxrt build main.cu kernels.cu -o app
  ptxrt exec --check ./app input.txt
  ptxrt compile kernels.cu -o kernels.ptx --arch sm_90
  ptxrt inspect kernels.ptx
  ptxrt run --help

Exit codes: 0 success, 1 the kernel failed, 2 bad usage or input, 124 timeout, 130 interrupt,
141 the reader of stdout went away. Otherwise, a program gives its own.)";

constexpr const char *run_examples = R"(
A .cu file with a main runs as a program, unless an option describes a launch. Any other file with
a main and no kernel runs that on the device.

A SIZE is 65536, 64K, 64KiB or 1g. A SPEC is one of:
  i32:5  u64:0xff  f32:1.5             a scalar: i8 to u64, bool, f16, bf16, f32, f64
  zeros:f32:1024  iota:i32:32x32       a buffer, by count or by shape
  random:f32:1024  list:f32:1,2,3      random values are the same on every run
  file:data.npy  file:raw.bin  null
  'struct(i32:4; zeros:f32:16)'        a struct by value, with its members in order
  raw:iota:i32:4                       any of these as bytes, whatever type the kernel reads

Examples:
  ptxrt run hello.cu --grid 2 --block 4
  ptxrt run app.cu --argv input.txt --argv --verbose
  ptxrt run test.c --argv 42 --check
  ptxrt run saxpy.cu --block 4 --arg i32:4 --arg f32:2 --arg iota:f32:4 --arg zeros:f32:4 --dump 3
  ptxrt run sum.cu --kernel 'reduce<int,256>' --block 256 --arg file:in.npy --dump 0=out.npy
  ptxrt run hello.cu --grid 4096 --block 256 --only-block 7 --only-thread 0-3 --prefix --sort
  ptxrt run racy.cu --block 64 --check --seed 1
  ptxrt run hangs.cu --timeout 5 -- -DVERBOSE -Iinclude)";

constexpr const char *build_examples = R"(
Examples:
  ptxrt build main.cu kernels.cu util.cpp -o app
  ptxrt build main.cu library.cu -o app --arch sm_90 -- -rdc=true -Iinclude -lz)";

constexpr const char *exec_examples = R"(
The program is one from `ptxrt build` or `nvcc -cudart shared`, or a script that starts such
programs. On the CPU device, it may also use the driver API.

Examples:
  ptxrt exec ./app input.txt --verbose
  ptxrt exec --check --timeout 60 ./app
  ptxrt exec --device cpu python3 script.py)";

/// Adds an option whose text `parse` turns into `target`. Errors gain the option's name.
template <class Target, class Parse>
void add_parsed(CLI::App &command, const std::string &name, const char *kind, Target &target,
                Parse parse, const std::string &help) {
  command
      .add_option_function<std::string>(
          name,
          [name, &target, parse](const std::string &text) {
            try {
              target = parse(text);
            } catch (const error &problem) {
              throw error("{}: {}", name, problem.what());
            }
          },
          help)
      ->type_name(kind);
}

void add_repeated(CLI::App &command, const std::string &name, const char *kind,
                  std::vector<std::string> &target, const std::string &help) {
  command.add_option(name, target, help)->allow_extra_args(false)->take_all()->type_name(kind);
}

std::string parse_architecture(const std::string &name) {
  ptx_version_for(name);
  return name;
}

void add_runtime_option(CLI::App &command, build_options &build) {
  command
      .add_option_function<std::string>(
          "--runtime",
          [&build](const std::string &name) { build.uses_driver_runtime = name == "driver"; },
          "driver leaves printf, assert and malloc to NVIDIA's system calls")
      ->check(CLI::IsMember({"ptxrt", "driver"}).description(""))
      ->type_name("ptxrt|driver");
}

void add_file_option(CLI::App &command, build_options &build) {
  command
      .add_option(
          "FILE", build.file,
          "A .cu, .c, .cpp, .ll, .bc, .ptx or .fatbin file. Flags after -- go to the compiler")
      ->required()
      ->type_name("");
}

void add_compiler_options(CLI::App &command, build_options &build) {
  add_parsed(command, "--arch", "sm_NN", build.architecture, parse_architecture,
             "Default: the device's for run, and otherwise sm_75");
  command.add_option("-O", build.optimization, "Optimisation level; default 2")
      ->check(CLI::Range(0, 3).description(""))
      ->type_name("0..3");
  command.add_flag("-g", build.debug, "Emit debug information");
  command.add_flag_function(
      "--line-tables,!--no-line-tables", [&build](int64_t count) { build.needs_lines = count > 0; },
      "Record source lines, which changes no code; the default for run and build");
  command
      .add_option_function<std::string>(
          "--compiler",
          [&build](const std::string &name) {
            build.uses_nvcc = name == "nvcc";
            build.is_compiler_chosen = true;
          },
          "The compiler of a .cu file; default clang, or nvcc if clang refuses it")
      ->check(CLI::IsMember({"clang", "nvcc"}).description(""))
      ->type_name("clang|nvcc");
  add_runtime_option(command, build);
  command.add_flag("--no-toolkit", build.no_toolkit,
                   "Use ptxrt's prelude, even if a CUDA toolkit is installed");
}

void add_build_options(CLI::App &command, build_options &build) {
  add_file_option(command, build);
  add_compiler_options(command, build);
}

void add_launch_options(CLI::App &command, run_options &options) {
  add_repeated(command, "--kernel", "NAME", options.kernels,
               "A C or C++ name; needless if there is one kernel. Repeat it to launch several");
  add_parsed(command, "--grid", "X[,Y[,Z]]", options.shape.grid, parse_extent,
             "Blocks, as 4, 4,2,1 or 4x2; default 1");
  add_parsed(command, "--block", "X[,Y[,Z]]", options.shape.block, parse_extent,
             "Threads in a block; default 1");
  add_parsed(command, "--shared", "SIZE", options.shape.shared, parse_size,
             "Dynamic shared memory");
  command.add_flag("--cooperative", options.is_cooperative,
                   "Keep all blocks resident, as grid.sync() needs");
  add_repeated(command, "--arg", "SPEC", options.arguments, "One for each parameter");
  add_repeated(command, "--set", "SYMBOL=SPEC", options.variable_values,
               "Fill a __device__ or __constant__ variable first");
  add_repeated(command, "--dump", "N[=PATH]", options.dumps,
               "Print buffer argument N, or variable SYMBOL, or save it as .npy or raw bytes");
}

void add_device_options(CLI::App &command, run_options &options) {
  // Not `envname`: CLI11 applies that for the commands that were not chosen too, over the option.
  options.device = environment_variable("PTXRT_DEVICE", "auto");
  command
      .add_option("--device", options.device,
                  "auto, gpu, gpu:N or cpu; default PTXRT_DEVICE, or auto")
      ->type_name("");
  add_parsed(command, "--heap", "SIZE", options.loader_options.heap_size, parse_size,
             "The heap; default 64M, least 1M");
  command.add_flag("--heap-check", options.loader_options.checks_heap,
                   "Fail on a bad free or an overrun, poison freed memory, and list leaks");
  command.add_flag("--heap-stats", options.shows_heap,
                   "Report what the heap holds after the last kernel, and audit it");
  add_parsed(command, "--buffer", "SIZE", options.loader_options.buffer_size, parse_size,
             "The printf ring; default 16M, least 64K");
  add_parsed(command, "--stack", "SIZE", options.loader_options.stack_size, parse_size,
             "Each thread's stack, for recursion; default 8K if a kernel recurses");
  add_parsed(command, "--timeout", "SECONDS", options.timeout, parse_seconds,
             "Print what the kernels have logged, and end them");
  command.add_flag("--time", options.shows_time,
                   "Report how long each launch took, or the program");
  command.add_flag(
      "--check", options.modes.check,
      "Find bad accesses, uninitialised values, races and deadlocks, on the CPU device");
  command.add_flag("--find-nan", options.modes.finds_nan,
                   "Find the instructions that make a NaN from numbers, on the CPU device");
  command.add_flag("--strict", options.modes.is_strict, "With --check, fail on notes too");
  command
      .add_option("--suppress", options.modes.suppress_file, "Silence the findings that it lists")
      ->type_name("FILE");
  command.add_option("--findings", options.modes.findings_file, "Also save them, as JSON lines")
      ->type_name("PATH");
  add_parsed(command, "--seed", "N", options.modes.seed, parse_count,
             "Run a random schedule that the seed reproduces, on the CPU device");
  command
      .add_option("--resident", options.modes.resident,
                  "With full, interleave as many warps as an H100 holds, on the CPU device")
      ->check(CLI::IsMember({"default", "full"}).description(""))
      ->type_name("default|full");
  command.add_flag("--stats", options.modes.stats,
                   "Count atomics, fences and bytes sent to the host, on the CPU device");
}

void add_line_options(CLI::App &command, line_options &lines) {
  CLI::App &group = *command.add_option_group("Options for printf's lines");
  group.add_flag("--where", lines.where, "Start each line with the file:line of its printf");
  group.add_flag("--prefix", lines.prefix, "Start each line with its block and thread");
  group.add_flag("--sort", lines.sort, "Order lines by launch, block and thread");
  group.add_flag("--collapse", lines.collapse,
                 "Show identical lines once, with their count and threads");
  group.add_flag(
      "--json", lines.json,
      "Write one object a line: launch, kernel, block, thread, kind, text, file and line");
  group
      .add_option("--only-block", lines.only_block,
                  "Silence other blocks: an index or a range for each axis, as 3, 0-7 or 2,0-1")
      ->type_name("RANGES");
  group.add_option("--only-thread", lines.only_thread, "Silence a block's other threads, likewise")
      ->type_name("RANGES");
  group
      .add_option_function<std::vector<std::string>>(
          "--only-line",
          [&lines](const std::vector<std::string> &places) {
            // Each is checked alone, because a comma may also be part of a file's name.
            for (const std::string &each : places) {
              const loader::line_filter checked(each);
            }
            lines.only_line = join(places, ",");
          },
          "Silence the printf calls on other lines: sum.cu:12 or sum.cu:12-20. Repeat it for more")
      ->allow_extra_args(false)
      ->take_all()
      ->type_name("FILE:LINE");
  add_parsed(group, "--tail", "N", lines.tail, parse_count,
             "Show only each kernel's last N calls, when it ends, fails or times out");
  add_parsed(group, "--hold-limit", "SIZE", lines.hold_limit, parse_size,
             "The memory for text that these options hold back; default 1G");
}

/// Records what only the presence of an option tells.
void note_given_options(const CLI::App &command, run_options &options) {
  options.has_heap_size = command.count("--heap") != 0;
  options.has_buffer_size = command.count("--buffer") != 0;
}

void add_run_command(CLI::App &app, build_options &build, run_options &options, int &code) {
  CLI::App &command = *app.add_subcommand("run", "Compile a file, and run its main or its kernel");
  add_repeated(command, "--argv", "WORD", options.program_arguments,
               "An argument for the file's main. Repeat it for each");
  add_launch_options(command, options);
  add_device_options(command, options);
  add_build_options(command, build);
  add_line_options(command, options.loader_options.lines);
  command.footer(run_examples)->callback([&] {
    note_given_options(command, options);
    // As they were typed: CLI11's conversion gives some words a meaning.
    options.program_arguments = command.get_option("--argv")->results();
    for (const char *name : {"--dump", "--set", "--arg", "--cooperative", "--shared", "--block",
                             "--grid", "--kernel"}) {
      if (command.count(name) != 0) {
        options.launch_option = name;
      }
    }
    code = run_command(build, options);
  });
}

void add_build_command(CLI::App &app, build_options &build) {
  CLI::App &command = *app.add_subcommand("build", "Build a CUDA program that has a main");
  const auto inputs = std::make_shared<std::vector<std::string>>();
  const auto output = std::make_shared<std::filesystem::path>();
  command
      .add_option("FILE", *inputs,
                  "CUDA, C++ and C sources, objects and libraries. Flags after -- go to the "
                  "compiler and the linker")
      ->required()
      ->take_all()
      ->type_name("");
  command.add_option("-o", *output, "The executable")->required()->type_name("PATH");
  add_compiler_options(command, build);
  command.footer(build_examples)->callback([&build, inputs, output] {
    build_command(build, {inputs->begin(), inputs->end()}, *output);
  });
}

CLI::App &add_exec_command(CLI::App &app, build_options &build, run_options &options) {
  CLI::App &command = *app.add_subcommand("exec", "Run a CUDA program that is built already");
  command.add_option("PROGRAM", "The program. All later words are its arguments")
      ->required()
      ->type_name("");
  add_device_options(command, options);
  add_runtime_option(command, build);
  add_line_options(command, options.loader_options.lines);
  return *command.footer(exec_examples);
}

/// The place of the program among `exec`'s words: the first that is no option, and no value of one.
size_t find_program(const CLI::App &exec, std::span<char *> words) {
  size_t index = 2;
  while (index < words.size() && words[index][0] == '-') {
    const std::string word = words[index++];
    if (word == "--") {
      break;
    }
    const CLI::Option *option = exec.get_option_no_throw(word);
    index += option != nullptr && option->get_items_expected_max() != 0 ? 1 : 0;
  }
  return std::min(index, words.size());
}

/// The place of the -- before the compiler's flags, or else the end.
size_t find_separator(std::span<char *> words) {
  size_t index = 1;
  while (index < words.size() && words[index] != std::string_view("--")) {
    index += words[index] == std::string_view("--argv") ? 2 : 1;
  }
  return std::min(index, words.size());
}

void add_compile_command(CLI::App &app, build_options &build) {
  CLI::App &command =
      *app.add_subcommand("compile", "Compile a file to PTX, with the runtime linked in");
  add_build_options(command, build);
  const auto output = std::make_shared<std::filesystem::path>();
  command.add_option("-o", *output, "The output, or - for stdout")->required()->type_name("PATH");
  command.add_flag("--emit-llvm", build.emit_llvm,
                   "Write LLVM IR: bitcode for a .bc path, and otherwise text");
  const auto allows_undefined = std::make_shared<bool>();
  command.add_flag("--allow-undefined", *allows_undefined,
                   "Let kernels use what nothing defines, for PTX that is linked later");
  command.footer("\nExample:\n  ptxrt compile kernels.cu -o kernels.ptx --arch sm_90 -- -DTILE=32");
  command.callback(
      [&build, output, allows_undefined] { compile_command(build, *output, *allows_undefined); });
}

void refuse_compiler_flags(const build_options &build, std::string_view command) {
  if (!build.compiler_flags.empty()) {
    throw error("{} takes no compiler flags", command);
  }
}

void add_lower_command(CLI::App &app, const build_options &build) {
  CLI::App &command =
      *app.add_subcommand("lower", "Prepare LLVM IR for the NVPTX back end, in your own pipeline");
  const auto input = std::make_shared<std::filesystem::path>("-");
  const auto output = std::make_shared<std::filesystem::path>("-");
  const auto options = std::make_shared<ir::lowering_options>();
  command.add_option("FILE", *input, "IR as LLVM prints it; stdin by default")->type_name("");
  command.add_option("-o", *output, "The output; stdout by default")->type_name("PATH");
  command
      .add_option("--llvm", options->llvm,
                  "The release of your llc, which may give better code; 16 by default")
      ->check(CLI::Range(ir::oldest_llvm, 999U).description(""))
      ->type_name("N");
  command.add_flag("--libdevice", options->uses_libdevice,
                   "Call libdevice for maths, which you then link too");
  command.footer("\nExample:\n  llvm-dis kernel.bc -o - | ptxrt lower -o lowered.ll");
  command.callback([&build, input, output, options] {
    refuse_compiler_flags(build, "lower");
    lower_command(*input, *output, *options);
  });
}

void add_config_command(CLI::App &app, build_options &build) {
  CLI::App &command = *app.add_subcommand("config", "Print paths and flags for your own build");
  add_parsed(command, "--arch", "sm_NN", build.architecture, parse_architecture,
             "The architecture for --cflags");
  add_runtime_option(command, build);
  CLI::App &queries = *command.add_option_group("Queries")->require_option(1);
  const auto answer = std::make_shared<std::function<std::string()>>();
  const auto query = [&](const char *name, const char *help, std::function<std::string()> find) {
    queries.add_flag_callback(name, [answer, find = std::move(find)] { *answer = find; }, help);
  };
  query("--cflags", "clang's flags for a .cu file, with the prelude and the bitcode",
        [&build] { return shell_flags(build); });
  query("--bitcode", "The device library as LLVM bitcode",
        [&build] { return device_library(library_dir(), build.uses_driver_runtime, ".bc"); });
  query("--ptx", "The device library as PTX",
        [&build] { return device_library(library_dir(), build.uses_driver_runtime, ".ptx"); });
  query("--include-dir", "The folder that holds ptxrt/ptxrt.h",
        [] { return include_dir(library_dir()); });
  query("--cpu-driver-dir", "The folder that holds the CPU device's libcuda.so.1", cpu_driver_dir);
  query("--clang", "The clang that compiles kernels", clang_path);
  query("--lit-helper", "The file that a lit.cfg.py loads for ptxrt's substitutions",
        [] { return library_dir() / "ptxrt_lit.py"; });
  command.footer("\nExample:\n  clang++-22 $(ptxrt config --cflags --arch sm_90) -O2 -S kernels.cu "
                 "-o kernels.ptx");
  command.callback([&build, answer] {
    refuse_compiler_flags(build, "config");
    print((*answer)() + "\n");
  });
}

bool looks_like_compiler_flag(std::string_view word) {
  return word.starts_with('-') && word.find_first_of("DIUWf") == 1;
}

} // namespace

int dispatch(std::span<char *> words) {
  build_options build = {.diagnostics = print_diagnostic};
  run_options options;
  std::vector<std::string> program_words;
  int code = success;

  CLI::App app("Run CUDA programs and kernels, on an NVIDIA GPU or on the built-in CPU device.",
               "ptxrt");
  app.set_version_flag("--version", "ptxrt " PTXRT_VERSION);
  app.require_subcommand(0, 1);
  // As with a compiler, a later option overrides one that an alias or a script put first.
  app.option_defaults()->take_last();

  add_run_command(app, build, options, code);
  add_build_command(app, build);
  CLI::App &exec = add_exec_command(app, build, options);
  exec.callback([&] {
    note_given_options(exec, options);
    code = exec_command(program_words, build, options);
  });
  add_compile_command(app, build);
  add_lower_command(app, build);

  CLI::App &inspect =
      *app.add_subcommand("inspect", "List a file's kernels, their parameters and what they use");
  add_build_options(inspect, build);
  inspect.add_flag("--heap-check", options.loader_options.checks_heap,
                   "Count registers as run --heap-check would need them");
  inspect.footer("\nExample:\n  ptxrt inspect kernels.cu --arch sm_90")->callback([&] {
    inspect_command(build, options.loader_options.checks_heap);
  });

  app.add_subcommand("devices", "List the devices")
      ->footer("\nExample:\n  ptxrt devices")
      ->callback([&] {
        refuse_compiler_flags(build, "devices");
        devices_command();
      });
  add_config_command(app, build);
  app.footer(main_examples);

  // The parser does not get the words that belong to the compiler or to the program.
  const bool is_exec = words.size() > 1 && words[1] == std::string_view("exec");
  const size_t end = is_exec ? find_program(exec, words) : find_separator(words);
  const size_t after_end = std::min(end + 1, words.size());
  if (is_exec) {
    program_words.assign(words.begin() + end, words.end());
  } else {
    build.compiler_flags.assign(words.begin() + after_end, words.end());
  }

  try {
    app.parse(static_cast<int>(is_exec ? after_end : end), words.data());
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return success;
  } catch (const CLI::ParseError &problem) {
    const bool is_misplaced = std::ranges::any_of(app.remaining(true), looks_like_compiler_flag);
    throw error("{}{}; see 'ptxrt {}--help'", problem.what(),
                is_misplaced ? "; compiler flags go after --" : "",
                app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ");
  }
  if (app.get_subcommands().empty()) {
    throw error(
        "give a command: run, build, exec, compile, lower, inspect, devices or config; see 'ptxrt "
        "--help'");
  }
  return code;
}

} // namespace ptxrt::cli
