#include "toolchain/libdevice.hpp"

#include "toolchain/clang.hpp"
#include "toolchain/support/error.hpp"

#include <algorithm>

namespace ptxrt::toolchain {
namespace {

bool is_wanted(const ptx::function &item) { return !item.body && item.name.starts_with("__nv_"); }

/// PTX, without a header, that defines those of `names` that libdevice has.
std::string definitions(const std::vector<std::string_view> &names, const loader::program &code,
                        const build_options &build) {
  // The linker takes each function's real type from its definition.
  std::string source;
  std::string kept;
  for (const std::string_view name : names) {
    source += fmt::format("declare void @{}()\n", name);
    kept += fmt::format("{}ptr @{}", kept.empty() ? "" : ", ", name);
  }
  source +=
      fmt::format("@llvm.used = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n",
                  names.size(), kept);

  flag_list flags =
      libdevice_flags(build.toolkit_root(), code.outline().target, code.outline().version);
  append(flags, {"-w", "-O2", "-S", "-o", "-", "-"});
  auto [succeeded, text, diagnostics] = run_process(clang_call(std::move(flags), source));
  build.diagnostics(without_noise(diagnostics));
  if (!succeeded) {
    throw error("cannot build libdevice for {}", code.name());
  }
  // A name that libdevice lacks comes back with the made-up type, which the module would clash
  // with.
  for (const std::string_view name : names) {
    if (const size_t at = text.find(fmt::format(".extern .func {}\n", name));
        at != std::string::npos) {
      text.erase(at, text.find(';', at) + 1 - at);
    }
  }
  return text.substr(text.find('\n', text.find(".address_size")));
}

} // namespace

bool needs_libdevice(const loader::program &code) {
  return std::ranges::any_of(code.outline().functions, is_wanted);
}

std::string with_libdevice(const loader::program &code, const build_options &build) {
  const std::string &source = code.outline().source();
  std::vector<std::string_view> names;
  for (const ptx::function &each : code.outline().functions) {
    if (is_wanted(each)) {
      names.push_back(each.name);
    }
  }
  // Each declaration becomes a prototype, and the definitions go last, so line numbers stay.
  constexpr std::string_view linkage = ".extern";
  std::ranges::sort(names, std::ranges::greater(), &std::string_view::data);
  std::string text = source;
  for (const std::string_view name : names) {
    const size_t at = name.data() - source.data();
    const size_t start = source.rfind(linkage, at);
    if (start != std::string::npos && source.find(';', start) > at) {
      text.replace(start, linkage.size(), ".visible");
    }
  }
  return text + definitions(names, code, build);
}

} // namespace ptxrt::toolchain
