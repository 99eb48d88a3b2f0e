#include "toolchain/select_kernels.hpp"

#include "loader/rewrite/fixups.hpp"
#include "toolchain/support/error.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"

#include <regex>

namespace ptxrt::toolchain {
namespace {

constexpr std::string_view pointer_prefix = "ptxrt_instance_";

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
  std::string pointers = "#line 1 \"--kernel\"\n";
  std::string quoted;
  for (size_t index = 0; index < names.size(); ++index) {
    quoted += fmt::format("{}'{}'", index == 0 ? "" : ", ", *names[index]);
    pointers += fmt::format("__device__ auto *{}{} = &{};\n", pointer_prefix, index, *names[index]);
  }
  compilation compiled = compile(build, {.with_types = with_types, .suffix = pointers});
  if (!compiled.output) {
    build.diagnostics(compiled.diagnostics);
    throw error("cannot instantiate {} from {}", quoted, build.file.string());
  }
  auto [code, types] = finish_program(std::move(compiled), build);
  std::vector<const ptx::declaration *> variables;
  for (size_t index = 0; index < names.size(); ++index) {
    const ptx::declaration *pointer =
        code.outline().find_variable(fmt::format("{}{}", pointer_prefix, index));
    const std::string_view symbol =
        pointer != nullptr && pointer->initializer.size() == 1 ? pointer->initializer[0].text : "";
    const ptx::function *found = code.outline().find_function(symbol);
    if (found == nullptr || !found->is_kernel) {
      throw error("'{}' is not a kernel", *names[index]);
    }
    *names[index] = symbol;
    variables.push_back(pointer);
  }
  // A kernel's address in a variable asks the driver for dynamic parallelism.
  return {loader::with_null_initializers(code, variables), std::move(types)};
}

/// A second compilation repeats the file's warnings and adds the instances', so only the last one's
/// are shown.
typed_program build_with_instances(const build_options &build, std::vector<std::string> &names,
                                   bool with_types) {
  compilation plain = compile(build, {.with_types = with_types});
  std::vector<std::string *> missing;
  if (plain.output) {
    const loader::program code(build.file, *plain.output);
    for (std::string &name : names) {
      if (looks_like_instance(name) && symbols.match_kernels(code, name).empty()) {
        missing.push_back(&name);
      }
    }
  }
  return missing.empty() ? finish_program(std::move(plain), build)
                         : instantiate(build, missing, with_types);
}

const ptx::function &only_kernel(const loader::program &code) {
  std::vector<const ptx::function *> kernels = code.user_kernels();
  // Merely including CUB adds this kernel to a file.
  std::erase_if(kernels, [](const ptx::function *each) {
    const std::string name = symbols.short_name(each->name);
    return name.starts_with("cub::") && name.ends_with("::EmptyKernel<void>");
  });
  if (kernels.empty() && extension_of(code.name()) != ".cu") {
    throw error("{} has no kernel and no main; mark a kernel PTXRT_KERNEL, or ptx_kernel in IR",
                code.name());
  }
  if (kernels.empty()) {
    throw error("{} has no kernel; mark one __global__ or PTXRT_KERNEL, or "
                "instantiate a template with --kernel 'name<int>'",
                code.name());
  }
  if (kernels.size() > 1) {
    throw error("{} has {} kernels; choose with --kernel:{}", code.name(), kernels.size(),
                symbols.list(kernels));
  }
  return *kernels[0];
}

} // namespace

kernel_selection select_kernels(const build_options &build, std::vector<std::string> names,
                                bool with_types) {
  kernel_selection selection = {extension_of(build.file) == ".cu" &&
                                        std::ranges::any_of(names, looks_like_instance)
                                    ? build_with_instances(build, names, with_types)
                                    : build_program(build, with_types)};
  if (selection.code.has_main()) {
    return selection;
  }
  if (const ptx::function *found = selection.code.outline().find_function("main");
      found != nullptr && !found->is_kernel) {
    build.notify(fmt::format("{} has a main, which is not run, because it has a kernel too",
                             build.file.string()));
  }
  names.resize(std::max<size_t>(names.size(), 1));
  for (const std::string &name : names) {
    selection.kernels.push_back(name.empty() ? &only_kernel(selection.code)
                                             : &symbols.select_kernel(selection.code, name));
  }
  return selection;
}

} // namespace ptxrt::toolchain
