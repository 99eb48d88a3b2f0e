// Builds a whole program with clang. Its driver would call the toolkit's ptxas and fatbinary, so
// the steps are run here:
//
//   .cu ─> device pass ─> IR ─> PTX ─> fat binary ─> host pass ─> IR ─> edits ─> object ─┬─> linker
//   .cpp .c ───────────────────────────────────────────────────────────────────> object ─┘
//
// With relocatable device code, the IR of all files is merged into one module.
#include "fatbin/container.hpp"
#include "loader/rewrite/fixups.hpp"
#include "toolchain/build.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/link_errors.hpp"
#include "toolchain/programs/managed_variables.hpp"
#include "toolchain/programs/program_build.hpp"
#include "toolchain/support/input_file.hpp"

#include <set>
#include <thread>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

/// Ends an attempt, which another compiler may still make.
class step_failure : public error {
public:
  using error::error;
};

struct source_unit {
  fs::path file;
  std::string stem; ///< Of its intermediate files.
  bool is_cuda;
  fs::path fat_binary;
};

struct clang_step {
  flag_list flags;
  std::string action; ///< Such as "compile a.cu".
};

/// The device code of one file, or of all if it is relocatable.
struct device_module {
  std::string name;
  std::string stem;
  std::vector<source_unit *> units;
};

/// clang would take some names for options, or for files of options.
std::string name_for_clang(const fs::path &file) {
  return file.string().find_first_of("-@") == 0 ? "./" + file.string() : file.string();
}

/// Each relocatable unit's constructor calls a function of its own name, which NVIDIA's device
/// linker would have written. Ours register all the units with one module.
std::string registration_source(const std::vector<fs::path> &objects) {
  std::string source = R"(
extern "C" {
int atexit(void (*)(void));
void **__cudaRegisterFatBinary(void *);
void __cudaRegisterFatBinaryEnd(void **);
void __cudaUnregisterFatBinary(void **);
static void **module;
static void unregister(void) { __cudaUnregisterFatBinary(module); }
static void register_unit(void (*register_symbols)(void **), void *wrapper) {
  if (!module) {
    module = __cudaRegisterFatBinary(wrapper);
    atexit(unregister);
  }
  register_symbols(module);
  __cudaRegisterFatBinaryEnd(module);
}
)";
  std::set<std::string> names;
  for (const fs::path &object : objects) {
    const std::string bytes = read_file(object);
    if (const size_t start = bytes.find("__cudaRegisterLinkedBinary__nv_");
        start != std::string::npos) {
      names.emplace(&bytes[start]);
    }
  }
  for (const std::string &name : names) {
    source += fmt::format("void {}(void (*f)(void **), void *w, void *, void (*)(void *)) "
                          "{{ register_unit(f, w); }}\n",
                          name);
  }
  return source + "}\n";
}

/// clang registers a unit's kernels after the constructors of its static objects, and so removes
/// them before the destructors. nvcc's order lets both launch kernels.
std::string with_early_registration(std::string ir) {
  constexpr std::string_view usual = "i32 65535, ptr @__cuda_module_ctor,";
  if (const size_t at = ir.find(usual, ir.find("\n@llvm.global_ctors ")); at != std::string::npos) {
    // A program's own priorities start at 101.
    ir.replace(at, usual.size(), "i32 100, ptr @__cuda_module_ctor,");
  }
  return ir;
}

class clang_program_builder {
public:
  explicit clang_program_builder(const program_request &request) : request_(request) {
    for (const fs::path &file : request.inputs) {
      if (is_program_source(file)) {
        const std::string stem = fmt::format("{}-{}", units_.size(), file.stem().string());
        units_.push_back({file, request.scratch / stem, extension_of(file) == ".cu"});
      }
    }
  }

  program_attempt build() {
    try {
      compile_device_code();
      link(compile_host_code());
      return {diagnostics_};
    } catch (const step_failure &failure) {
      return {diagnostics_, failure.what()};
    }
  }

private:
  clang_job job_for(const fs::path &file, clang_job::step does) const {
    return {.library_dir = library_dir(),
            .extension = extension_of(file),
            .architecture = build_.architecture,
            .toolkit = toolkit_,
            .uses_driver_runtime = build_.uses_driver_runtime,
            .does = does,
            .is_only_unit = !request_.is_relocatable,
            .is_whole_program = true,
            .is_relocatable = request_.is_relocatable};
  }

  clang_step compile_step(const source_unit &unit, const clang_job &job, flag_list flags) const {
    flags.push_back(fmt::format("-O{}", build_.optimization));
    if (build_.debug) {
      flags.emplace_back("-g");
    } else if (build_.needs_lines == true && job.does != clang_job::step::compile_host) {
      flags.emplace_back(clang_line_tables);
    }
    if (request_.uses_openmp && job.does == clang_job::step::compile_host) {
      flags.emplace_back("-fopenmp");
    }
    if (request_.has_per_thread_streams) {
      // The macro renames the API's functions, and the flag the one that <<<>>> calls. clang's
      // driver passes that on only for HIP.
      append(flags, {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-Xclang",
                     "-fgpu-default-stream=per-thread"});
    }
    // g++ and nvcc only warn of these, and older programs have them.
    append(flags, {"-Wno-error=c++11-narrowing", "-Wno-error=register",
                   "-Wno-error=reserved-user-defined-literal", "-Wno-vla-cxx-extension"});
    // Both passes derive the names of a file's static variables and kernels from this.
    flags.push_back(fmt::format("-cuid=unit{}", &unit - units_.data()));
    append(flags, clang_flags(job, build_.compiler_flags));
    flags.push_back(name_for_clang(unit.file));
    return {flags, "compile " + unit.file.string()};
  }

  /// Runs as many calls at a time as there are cores, and stops after a failure.
  std::vector<process_result> run_all(const std::vector<process_call> &calls) const {
    const size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<process_result> results;
    while (results.size() < calls.size() &&
           std::ranges::all_of(results, &process_result::succeeded)) {
      const auto first = calls.begin() + results.size();
      for (process_result &result :
           run_processes({first, first + std::min(cores, calls.size() - results.size())})) {
        result.succeeded &= !build_.is_interrupted();
        results.push_back(std::move(result));
      }
    }
    return results;
  }

  /// Returns what each wrote to stdout.
  std::vector<std::string> run(std::span<const clang_step> steps) {
    std::vector<process_call> calls;
    for (const clang_step &step : steps) {
      calls.push_back(clang_call(step.flags, ""));
    }
    std::vector<std::string> outputs;
    for (process_result &result : run_all(calls)) {
      add_diagnostics(without_noise(result.err));
      if (!result.succeeded) {
        throw step_failure("cannot {}", steps[outputs.size()].action);
      }
      outputs.push_back(std::move(result.out));
    }
    return outputs;
  }

  /// Both passes give a file's warnings, and differ only in the last line, which counts them.
  void add_diagnostics(const std::string &text) {
    const size_t count = text.rfind(" generated when compiling for ");
    if (shown_.insert(text.substr(0, count)).second) {
      diagnostics_ += text;
    }
  }

  fs::path pack(const device_module &device, std::string ptx) {
    build_options options = build_;
    options.file = device.name;
    const loader::program code = finish_program({std::move(ptx)}, options).code;
    const char *const advice = units_.size() > 1 && !request_.is_relocatable
                                   ? "; to call into another file, add -- -rdc=true"
                                   : "";
    if (const std::string problem =
            describe_undefined(code, code.outline().kernels(), lines_of(device), advice);
        !problem.empty()) {
      throw step_failure("device code of {}", problem);
    }
    request_.scratch.write(device.stem + ".ptx", code.outline().source());
    return request_.scratch.write(device.stem + ".fatbin", fat_binary_of(code));
  }

  std::string fat_binary_of(const loader::program &code) const {
    return fatbin::pack(code.outline().source(), std::stoi(build_.architecture.substr(3)));
  }

  std::vector<device_module> device_modules() {
    std::vector<device_module> modules;
    for (source_unit &unit : units_) {
      if (unit.is_cuda && !request_.is_relocatable) {
        modules.push_back({unit.file, unit.stem, {&unit}});
      } else if (unit.is_cuda && modules.empty()) {
        modules.push_back({"the program", request_.scratch / "linked", {&unit}});
      } else if (unit.is_cuda) {
        modules[0].units.push_back(&unit);
      }
    }
    return modules;
  }

  /// The unoptimised IR of each module.
  std::vector<std::string> compile_to_ir(std::span<const device_module> modules,
                                         const flag_list &more_flags = {}) {
    std::vector<clang_step> steps;
    flag_list bitcode;
    for (const device_module &device : modules) {
      for (const source_unit *unit : device.units) {
        flag_list flags = request_.is_relocatable
                              ? flag_list{"-c", "-o", bitcode.emplace_back(unit->stem + ".bc")}
                              : flag_list{"-S", "-o", "-"};
        append(flags, more_flags);
        steps.push_back(compile_step(*unit, job_for(unit->file, clang_job::step::compile), flags));
      }
    }
    std::vector<std::string> texts = run(steps);
    if (bitcode.empty()) {
      return texts;
    }
    clang_job job = job_for(bitcode[0], clang_job::step::compile);
    job.other_units.assign(bitcode.begin() + 1, bitcode.end());
    flag_list flags = clang_flags(job);
    append(flags, {"-S", "-o", "-", bitcode[0]});
    return run({{{flags, "link the device code"}}});
  }

  ir_source lines_of(const device_module &device) {
    return [&] { return compile_to_ir({&device, 1}, {clang_line_tables})[0]; };
  }

  void compile_device_code() {
    const std::vector<device_module> modules = device_modules();
    std::vector<process_call> calls;
    for (const std::string &text : compile_to_ir(modules)) {
      if (!is_ir(text)) {
        throw step_failure("cannot compile {}: the flags keep clang from writing PTX",
                           modules[calls.size()].name);
      }
      calls.push_back(
          link_call(text, job_for("device.cu", clang_job::step::link), build_, {"-S", "-o", "-"}));
    }
    const device_module *device = modules.data();
    for (process_result &result : run_all(calls)) {
      if (!result.succeeded) {
        add_diagnostics(explain_link_step(result.err, device->name, lines_of(*device)));
        throw step_failure("cannot compile {}", device->name);
      }
      add_diagnostics(without_noise(result.err));
      const fs::path fat_binary = pack(*device, std::move(result.out));
      for (source_unit *unit : device++->units) {
        unit->fat_binary = fat_binary;
      }
    }
  }

  /// Returns the objects.
  std::vector<fs::path> compile_host_code() {
    std::vector<clang_step> steps;
    std::vector<fs::path> objects;
    steps.reserve(units_.size());
    for (const source_unit &unit : units_) {
      objects.emplace_back(unit.stem + ".o");
      clang_job job = job_for(unit.file, clang_job::step::compile_host);
      job.fat_binary = unit.fat_binary;
      steps.push_back(compile_step(unit, job,
                                   unit.is_cuda
                                       ? flag_list{"-S", "-emit-llvm", "-Xclang",
                                                   "-disable-llvm-passes", "-o", unit.stem + ".ll"}
                                       : flag_list{"-c", "-o", objects.back()}));
    }
    run(steps);
    steps.clear();
    for (const source_unit &unit : units_) {
      if (unit.is_cuda) {
        steps.push_back(host_ir_step(unit));
      }
    }
    run(steps);
    return objects;
  }

  /// Edits the host pass's IR, and returns the step that makes an object of it.
  clang_step host_ir_step(const source_unit &unit) const {
    const std::string file = unit.stem + ".ll";
    std::string ir = with_early_registration(read_file(file));
    if (ir.find(fmt::format("section \"{}\"", managed_section)) != std::string::npos) {
      ir = with_managed_memory(unit, ir);
    }
    flag_list flags = {fmt::format("-O{}", build_.optimization), "-Qunused-arguments"};
    append(flags, without_cxx_standard(build_.compiler_flags));
    append(flags, {"-c", "-o", unit.stem + ".o", "-xir", request_.scratch.write(file, ir)});
    return {flags, "compile " + unit.file.string()};
  }

  std::string with_managed_memory(const source_unit &unit, std::string_view ir) const {
    managed_host_code host;
    try {
      host = redirect_managed_variables(ir);
    } catch (const error &problem) {
      throw step_failure("cannot compile {}: {}", unit.file.string(), problem.what());
    }
    const loader::program device =
        loader::with_managed_variables({unit.file, read_file(unit.stem + ".ptx")}, host.variables);
    return with_fat_binary(host.ir, fat_binary_of(device));
  }

  void link(const std::vector<fs::path> &objects) {
    flag_list flags = {"--driver-mode=g++", "-Qunused-arguments", "-o", request_.output};
    flags.insert(flags.end(), objects.begin(), objects.end());
    if (request_.is_relocatable) {
      flags.push_back(request_.scratch.write("register.cpp", registration_source(objects)));
    }
    for (const fs::path &file : request_.inputs) {
      if (!is_program_source(file)) {
        flags.push_back(name_for_clang(file));
      }
    }
    if (request_.uses_openmp) {
      flags.emplace_back("-fopenmp");
    }
    append(flags, without_cxx_standard(build_.compiler_flags));
    append(flags, program_link_flags(library_dir(), toolkit_));
    run({{{flags, "link the program"}}});
  }

  const program_request &request_;
  const build_options &build_ = request_.build;
  const fs::path toolkit_ = build_.toolkit_root();
  std::vector<source_unit> units_;
  std::string diagnostics_;
  std::set<std::string> shown_;
};

} // namespace

program_attempt build_with_clang(const program_request &request) {
  return clang_program_builder(request).build();
}

} // namespace ptxrt::toolchain
