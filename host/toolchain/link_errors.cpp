#include "toolchain/link_errors.hpp"

#include "loader/program/image.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"

namespace ptxrt::toolchain {
namespace {

std::optional<std::string_view>
undefined_variable(const ptx::outline &outline, const std::vector<const ptx::function *> &kernels) {
  for (const std::string_view name : outline.reachable_from(kernels)) {
    const ptx::declaration *const variable = outline.find_variable(name);
    if (variable != nullptr && variable->is_extern && variable->where != ptx::space::shared) {
      return name;
    }
  }
  return std::nullopt;
}

} // namespace

std::string describe_undefined(const loader::program &code,
                               const std::vector<const ptx::function *> &kernels,
                               const ir_source &source, std::string_view advice) {
  const std::vector<std::string_view> functions = code.use_by(kernels).undefined;
  const std::optional<std::string_view> name =
      functions.empty() ? undefined_variable(code.outline(), kernels) : functions.front();
  if (!name) {
    return "";
  }
  std::vector<std::string> roots;
  roots.reserve(kernels.size());
  for (const ptx::function *each : kernels) {
    roots.emplace_back(each->name);
  }
  call_chain chain = find_in_ir(source(), code.name(), roots, mentions(std::string(*name)));
  // Binding has moved the lines of a PTX file, so it is read again.
  if (extension_of(code.name()) == ".ptx" && std::filesystem::is_regular_file(code.name())) {
    const loader::program original = loader::read_image(code.name(), read_file(code.name()), 0);
    chain = find_in_ptx(original.outline(), code.name(), roots, *name);
  }
  if (chain.empty()) {
    chain = find_in_ptx(code.outline(), "", roots, *name);
  }
  return fmt::format("{} {} '{}', which nothing defines{}{}", code.name(),
                     functions.empty() ? "uses" : "calls", symbols.full_name(*name),
                     name->starts_with("__nv_") ? "; libdevice's functions need a CUDA toolkit"
                                                : advice,
                     to_text(chain, symbols));
}

std::string explain_link_step(const std::string &diagnostics, const std::string &file,
                              const ir_source &source) {
  const std::string explanation = explain_back_end(diagnostics, file, source, symbols);
  return explanation.empty() ? without_noise(diagnostics) : explanation;
}

} // namespace ptxrt::toolchain
