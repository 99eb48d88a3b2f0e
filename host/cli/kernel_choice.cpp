#include "cli/kernel_choice.hpp"

#include "cli/files.hpp"
#include "cli/host_code.hpp"
#include "cli/loader.hpp"
#include "cli/standard_streams.hpp"
#include "loader/program/names.hpp"

#include <regex>

namespace ptxrt::cli {
namespace {

constexpr std::string_view probe_prefix = "ptxrt_instance_";

bool looks_like_instance(const std::string &name) {
  static const std::regex form(R"([\w:\s]+<[^;#\n]*>\s*)");
  return name.size() < 1024 && std::regex_match(name, form);
}

/// Compiles the file again with a pointer to each instance, so that the compiler itself resolves
/// typedefs and default arguments. Replaces each name with its symbol.
typed_program instantiate(const build_options &build, const std::vector<std::string *> &names,
                          bool with_types) {
  if (std::filesystem::is_fifo(build.file)) {
    throw error("{} is a pipe, and it must be read twice to instantiate a template",
                build.file.string());
  }
  std::string probes = "#line 1 \"--kernel\"\n";
  std::string quoted;
  for (size_t index = 0; index < names.size(); ++index) {
    quoted += fmt::format("{}'{}'", index == 0 ? "" : ", ", *names[index]);
    probes += fmt::format("__device__ auto *{}{} = &{};\n", probe_prefix, index, *names[index]);
  }
  translation translated = translate(build, {.with_types = with_types, .suffix = probes});
  if (!translated.output) {
    print_diagnostic(translated.diagnostics);
    throw error("cannot instantiate {} from {}", quoted, build.file.string());
  }
  auto [probed, types] = finish_program(std::move(translated), build);
  std::string text = probed.outline().source();
  for (size_t index = 0; index < names.size(); ++index) {
    const ptx::declaration *probe =
        probed.outline().find_variable(fmt::format("{}{}", probe_prefix, index));
    const std::string_view symbol =
        probe != nullptr && probe->initializer.size() == 1 ? probe->initializer[0].text : "";
    const ptx::function *found = probed.outline().find_function(symbol);
    if (found == nullptr || !found->is_kernel) {
      throw error("'{}' is not a kernel", *names[index]);
    }
    *names[index] = symbol;
    // A kernel's address in a variable asks the driver for dynamic parallelism.
    text.replace(symbol.data() - probed.outline().source().data(), symbol.size(),
                 fmt::format("{:{}}", 0, symbol.size()));
  }
  return {{build.file, std::move(text)}, std::move(types)};
}

/// A second compilation repeats the file's warnings and adds the instances', so only the last one's
/// are shown.
typed_program build_with_instances(const build_options &build, std::vector<std::string> &names,
                                   bool with_types) {
  translation plain = translate(build, {.with_types = with_types});
  std::vector<std::string *> missing;
  if (plain.output) {
    const program code(build.file, *plain.output);
    for (std::string &name : names) {
      if (looks_like_instance(name) && match_kernels(code, name).empty()) {
        missing.push_back(&name);
      }
    }
  }
  return missing.empty() ? finish_program(std::move(plain), build)
                         : instantiate(build, missing, with_types);
}

} // namespace

kernel_choice choose_kernels(const build_options &build, const run_options &options) {
  const bool with_types =
      !options.arguments.empty() || !options.settings.empty() || !options.dumps.empty();
  std::vector<std::string> names = options.kernels;
  kernel_choice choice = {extension_of(build.file) == ".cu" &&
                                  std::ranges::any_of(names, looks_like_instance)
                              ? build_with_instances(build, names, with_types)
                              : build_program(build, with_types)};
  if (has_main(build.file, choice.code)) {
    report(fmt::format("{} has a main, which is not run: ptxrt launches only kernels",
                       build.file.string()));
  }
  names.resize(std::max<size_t>(names.size(), 1));
  for (const std::string &name : names) {
    choice.kernels.push_back(&select_kernel(choice.code, name));
  }
  return choice;
}

} // namespace ptxrt::cli
