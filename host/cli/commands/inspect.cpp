// The `inspect` command.
#include "cli/commands/commands.hpp"
#include "cli/support/standard_streams.hpp"
#include "fatbin/fat_binary.hpp"
#include "loader/program/parameters.hpp"
#include "loader/rewrite/checked_heap.hpp"
#include "loader/rewrite/sites/call_sites.hpp"
#include "ptx/helper_kernels.hpp"
#include "strings.hpp"
#include "toolchain/build.hpp"
#include "toolchain/recipe/architectures.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/process.hpp"
#include "toolchain/support/symbols.hpp"

#include <regex>

namespace ptxrt::cli {
namespace {

/// What ptxas says of each kernel's resources, which PTX itself does not tell.
class resource_report {
public:
  resource_report(const loader::program &code, const std::string &architecture, bool checks_heap) {
    const std::filesystem::path ptxas = find_toolkit_program("ptxas");
    if (ptxas.empty()) {
      return;
    }
    target_ = architecture.empty() ? std::string(code.outline().target) : architecture;
    // ptxas 13 knows nothing older than sm_75.
    if (target_.size() == 5 && target_ < default_architecture) {
      target_ = default_architecture;
    }
    loader::ptx_editor editor(code);
    if (checks_heap && code.use_by(code.outline().kernels()).heap) {
      loader::enable_heap_checks(editor);
    }
    const process_result result =
        run_process({ptxas, {"-v", "-arch=" + target_, "-o", "/dev/null", "-"}, editor.text()});
    static const std::regex is_unsupported(
        "not defined for option 'gpu-name'|Unsupported \\.version");
    if (!result.succeeded && std::regex_search(result.err, is_unsupported)) {
      unknown_ = "unknown, as this ptxas lacks the architecture or the PTX version";
    } else if (!result.succeeded) {
      print_diagnostic(result.err);
      throw error("ptxas refuses {}", code.name());
    }
    log_ = result.err;
  }

  std::string registers(std::string_view symbol) const {
    static const std::regex used(R"(Used (\d+) registers)");
    const size_t start = log_.find(fmt::format("entry function '{}'", symbol));
    std::cmatch found;
    if (start == std::string::npos || !std::regex_search(log_.c_str() + start, found, used)) {
      return unknown_;
    }
    return fmt::format("{} on {}", found.str(1), target_);
  }

private:
  std::string target_;
  std::string log_;
  std::string unknown_ = "unknown without the CUDA toolkit's ptxas";
};

std::string describe_use(const loader::runtime_use &use) {
  std::vector<std::string> parts;
  for (const auto &[is_used, name] : {std::pair(use.ring, "printf ring"),
                                      {use.assertion, "assert"},
                                      {use.heap, "heap"},
                                      {use.driver_printf, "NVIDIA's printf"},
                                      {use.driver_assertion, "NVIDIA's assert"},
                                      {use.driver_heap, "NVIDIA's heap"}}) {
    if (is_used) {
      parts.emplace_back(name);
    }
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

/// A line for each member, with its offset from the start of the parameter or variable.
void print_members(const source_type &type, uint64_t start, size_t indent) {
  for (const member &each : type.members) {
    const std::string bits = each.bit_count == 0 ? ""
                                                 : fmt::format(", {} bits from bit {}",
                                                               each.bit_count, each.bit_offset % 8);
    print(fmt::format("{:{}}{} at {}{}\n", "", indent, to_declaration(*each.type, each.name),
                      start + each.offset(), bits));
    print_members(each.type->innermost(), start + each.offset(), indent + 2);
  }
}

void print_parameters(const ptx::function &kernel, const program_types &types) {
  print(fmt::format("  parameters: {}\n",
                    kernel.parameters.empty() ? "none" : describe_parameters(kernel, types)));
  if (const std::vector<typed_name> *parameters = types.find(kernel)) {
    for (size_t index = 0; const auto &[name, type] : *parameters) {
      print(fmt::format("    {}: {}{}\n", index++, to_declaration(*type, name),
                        type->is_aggregate() ? fmt::format(", {} bytes", type->size) : ""));
      print_members(*type, 0, 7);
    }
  }
}

void print_variable(const ptx::declaration &variable, const type_ref &type) {
  print(fmt::format("{} {}: {}\n", variable.where == ptx::space::constant ? "constant" : "variable",
                    symbols.full_name(variable.name),
                    type ? to_spec(*type) : loader::describe(variable)));
  if (type) {
    print_members(type->innermost(), 0, 2);
  }
}

} // namespace

void inspect_command(const build_options &build, bool checks_heap) {
  auto [built, types] = build_program(build, true);
  const loader::program code = loader::with_compiled_sites(std::move(built));
  const ptx::outline &outline = code.outline();
  const resource_report resources(code, build.architecture, checks_heap);
  if (fatbin::is_container(first_bytes(build.file, fatbin::container_magic.size()))) {
    print(fmt::format("{}: a fat binary with {}\n", code.name(),
                      fatbin::describe(read_file(build.file))));
  }
  print(fmt::format("{}: PTX {}.{} for {}\n", code.name(), outline.version / 10,
                    outline.version % 10, outline.target));
  for (const ptx::function *kernel : code.user_kernels()) {
    print(fmt::format("kernel {}\n  symbol:     {}\n", symbols.full_name(kernel->name),
                      kernel->name));
    print_parameters(*kernel, types);
    print(fmt::format("  runtime:    {}\n  registers:  {}\n", describe_use(code.use_by({kernel})),
                      resources.registers(kernel->name)));
  }
  if (const ptx::function *const main = outline.find_function(ptx::main_kernel)) {
    print(fmt::format("main\n  runtime:    {}\n  registers:  {}\n",
                      describe_use(code.use_by({main})), resources.registers(main->name)));
  }
  for (const ptx::declaration *variable : loader::user_variables(code)) {
    print_variable(*variable, types.variable(*variable).type);
  }
}

} // namespace ptxrt::cli
