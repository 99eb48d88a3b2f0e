#include "toolchain/libdevice.hpp"

#include "loader/rewrite/fixups.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/support/error.hpp"

namespace ptxrt::toolchain {
namespace {

/// PTX that defines those of `imports` that libdevice has.
loader::program build_libdevice(const std::vector<const ptx::function *> &imports,
                                const loader::program &code, const build_options &build) {
  // The linker takes each function's real type from its definition.
  std::string source;
  std::string kept;
  for (const ptx::function *each : imports) {
    source += fmt::format("declare void @{}()\n", each->name);
    kept += fmt::format("{}ptr @{}", kept.empty() ? "" : ", ", each->name);
  }
  source +=
      fmt::format("@llvm.used = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n",
                  imports.size(), kept);

  flag_list flags =
      libdevice_flags(build.toolkit_root(), code.outline().target, code.outline().version);
  append(flags, {"-w", "-O2", "-S", "-o", "-", "-"});
  auto [succeeded, text, diagnostics] = run_process(clang_call(std::move(flags), source));
  build.diagnostics(without_noise(diagnostics));
  if (!succeeded) {
    throw error("cannot build libdevice for {}", code.name());
  }
  return {code.name(), std::move(text)};
}

} // namespace

loader::program link_libdevice(loader::program code, const build_options &build) {
  std::vector<const ptx::function *> imports;
  for (const ptx::function &each : code.outline().functions) {
    if (!each.body && each.name.starts_with("__nv_")) {
      imports.push_back(&each);
    }
  }
  if (imports.empty() || build.toolkit_root().empty()) {
    return code;
  }
  return loader::with_libdevice(code, imports, build_libdevice(imports, code, build).outline());
}

} // namespace ptxrt::toolchain
