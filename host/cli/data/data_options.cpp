#include "cli/data/data_options.hpp"

#include "toolchain/support/symbols.hpp"

#include <algorithm>

namespace ptxrt::cli {
namespace {

/// Runs `action`, and puts the option that it is about before any error.
template <class Action>
auto with_option_in_errors(std::string_view option, std::string_view spec, Action action) {
  try {
    return action();
  } catch (const error &problem) {
    constexpr size_t longest = 200;
    throw error("{} '{}{}': {}", option, spec.substr(0, longest),
                spec.size() > longest ? "..." : "", problem.what());
  }
}

argument set_variable(std::string_view setting, uint64_t seed, const loader::context &owner,
                      const loader::module &loaded, const program_types &types) {
  const size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    throw error("it is not like SYMBOL=SPEC");
  }
  const ptx::declaration &declared =
      symbols.select_variable(loaded.code(), setting.substr(0, equals));
  const loader::device_span memory = loaded.find_variable(declared.name);
  argument value(setting.substr(equals + 1), seed);
  const typed_name target = types.variable(declared);
  if (const std::optional<std::string_view> bytes = value.fill_for(declared, target)) {
    if (bytes->size() > memory.size) {
      throw error("it is {} bytes, and the variable holds {}", bytes->size(), memory.size);
    }
    memory.write(std::as_bytes(std::span(*bytes)));
  } else {
    value.lay_out_for(declared, target);
    memory.write(value.upload(owner));
  }
  return value;
}

void check_count(const ptx::function &kernel, const program_types &types, size_t given) {
  const size_t count = kernel.parameters.size();
  if (count != given) {
    throw error("kernel '{}' takes {} parameter{}{}, but {} --arg option{} given",
                symbols.short_name(kernel.name), count, count == 1 ? "" : "s",
                count == 0 ? "" : " (" + describe_parameters(kernel, types) + ")", given,
                given == 1 ? " was" : "s were");
  }
}

} // namespace

std::vector<argument> parse_arguments(const std::vector<std::string> &specs,
                                      const kernel_selection &selection) {
  for (const ptx::function *each : selection.kernels) {
    check_count(*each, selection.types, specs.size());
  }
  std::vector<argument> arguments;
  for (const std::string &text : specs) {
    with_option_in_errors("--arg", text, [&] { arguments.emplace_back(text, arguments.size()); });
  }
  for (const ptx::function *each : selection.kernels) {
    const std::vector<typed_name> targets = selection.types.parameters_of(*each);
    for (size_t index = 0; index < specs.size(); ++index) {
      with_option_in_errors(fmt::format("parameter {} of kernel '{}' cannot be", index,
                                        symbols.short_name(each->name)),
                            specs[index], [&] {
                              arguments[index].lay_out_for(each->parameters[index], targets[index]);
                            });
    }
  }
  return arguments;
}

std::vector<argument> set_variables(const std::vector<std::string> &specs, uint64_t first_seed,
                                    const loader::context &owner, const loader::module &loaded,
                                    const program_types &types) {
  std::vector<argument> values;
  for (const std::string &spec : specs) {
    with_option_in_errors("--set", spec, [&] {
      values.push_back(set_variable(spec, first_seed + values.size(), owner, loaded, types));
    });
  }
  return values;
}

std::vector<dump> parse_dumps(const std::vector<std::string> &specs,
                              const std::vector<argument> &arguments, const loader::module &loaded,
                              const program_types &types, bool is_json) {
  std::vector<dump> dumps;
  for (const std::string &spec : specs) {
    with_option_in_errors("--dump", spec, [&] {
      dump next(spec, arguments, loaded, types);
      if (std::ranges::any_of(dumps, [&](const dump &other) { return next.replaces(other); })) {
        throw error("another --dump writes the same file");
      }
      if (is_json && !next.is_saved()) {
        throw error(
            "it would print among the objects of --json; give it a path, as in --dump 0=out.npy");
      }
      dumps.push_back(std::move(next));
    });
  }
  return dumps;
}

} // namespace ptxrt::cli
