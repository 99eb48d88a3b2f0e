#include "toolchain/link_errors.hpp"

#include "loader/program/image.hpp"
#include "toolchain/call_chain.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/ir/syntax.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"

#include <algorithm>
#include <regex>

namespace ptxrt::toolchain {
namespace {

using line_test = std::function<bool(std::string_view line)>;

/// Only an .ll file is itself the IR in which we search.
std::string name_if_ir(const std::string &file) { return extension_of(file) == ".ll" ? file : ""; }

line_test mentions(std::string name) {
  return [name = std::move(name)](std::string_view line) {
    return std::ranges::any_of(ir::global_names(line), [&](std::string_view each) {
      // An overloaded intrinsic ends in its types.
      return ir::unquoted(each) == name ||
             (name.starts_with("llvm.") && each.starts_with(name + "."));
    });
  };
}

line_test matches(const char *pattern) {
  // std::regex recurses on each letter, and an initialiser can be very long.
  return [form = std::regex(pattern)](std::string_view line) {
    line = line.substr(0, 2000);
    return std::regex_search(line.begin(), line.end(), form);
  };
}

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

std::string first_group(const std::string &text, const char *pattern) {
  std::smatch found;
  return std::regex_search(text, found, std::regex(pattern)) ? found.str(1) : "";
}

struct suspect {
  std::string description;
  line_test is_in;
};

/// What may have made the back end fail for this reason.
std::vector<suspect> suspects_for(const std::string &reason) {
  std::vector<suspect> suspects;
  const auto says = [&](std::string_view words) { return reason.find(words) != std::string::npos; };
  if (const std::string name = first_group(reason, R"(intrinsic %([\w.]+))"); !name.empty()) {
    suspects.push_back({name + ", which this architecture or PTX version lacks", mentions(name)});
  }
  if (says("TLS")) {
    suspects.push_back({"a thread-local variable, which the GPU does not have",
                        matches(R"(@llvm\.threadlocal\.address|thread_local)")});
  }
  if (says("brind") || says("BlockAddress")) {
    suspects.push_back({"a computed goto, which PTX does not have", matches(R"(\bindirectbr )")});
  }
  if (says("cmpxchg") || says("atomic") || says("Atomic")) {
    suspects.push_back({"an atomic operation of a size that this architecture lacks",
                        matches(R"(\b(atomicrmw|cmpxchg|atomic) .*\b(i128|i256|fp128)\b)")});
  }
  if (says("set_rounding") || says("fpenv") || says("fpmode")) {
    suspects.push_back({"the floating-point environment, which the GPU does not have",
                        matches(R"(@llvm\.(set\.rounding|(get|set|reset)\.fp(env|mode)))")});
  }
  if (says("asm")) {
    suspects.push_back({fmt::format("inline assembly that LLVM refuses: {}", reason),
                        matches(R"(\basm [a-z ]*")")});
  }
  suspects.push_back(
      {"a floating-point type wider than double, which the GPU does not have",
       matches(
           R"(= (f[a-z]+|[su]itofp|(tail )?call [^@]*@llvm\.)\b.*\b(fp128|x86_fp80|ppc_fp128)\b)")});
  suspects.push_back(
      {"matrix intrinsics, which need -- -fenable-matrix", matches(R"(@llvm\.matrix\.)")});
  suspects.push_back({"a scalable vector, which the GPU does not have", matches("<vscale x ")});
  suspects.push_back({"rounding to nearest with ties away, which the GPU does not have",
                      matches(R"(!"round\.tonearestaway")")});
  return suspects;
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
  call_chain chain =
      find_in_ir(source(), name_if_ir(code.name()), roots, mentions(std::string(*name)));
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
                     to_text(chain));
}

std::string explain_link_step(const std::string &diagnostics, const std::string &file,
                              const ir_source &source) {
  static const std::regex colours("\x1b\\[[0-9;]*m");
  const std::string plain = std::regex_replace(diagnostics, colours, "");
  std::string reason = first_group(
      plain, R"(error: (?:error in backend: |.{0,999}?in function [^:\n]{1,999}: )?(.{1,300}))");
  if (reason.empty() || reason.starts_with("clang frontend command failed")) {
    reason = plain.find("Stack dump") == std::string::npos ? "" : "it crashed";
  }
  if (reason.empty()) {
    return without_noise(diagnostics);
  }
  const std::string text = source();
  std::vector<std::string> roots;
  const std::string function =
      first_group(plain, R"((?:on function '@|in function )([^' ]{1,999}))");
  if (!function.empty()) {
    roots.push_back(function);
  }
  for (const suspect &each : suspects_for(reason)) {
    if (const call_chain chain = find_in_ir(text, name_if_ir(file), roots, each.is_in);
        !chain.empty()) {
      return fmt::format("ptxrt: {} uses {}{}\n", file, each.description, to_text(chain));
    }
  }
  if (function.empty() && plain.find("Stack dump") == std::string::npos) {
    return without_noise(diagnostics);
  }
  call_chain chain;
  if (!function.empty()) {
    chain = find_in_ir(text, name_if_ir(file), roots, mentions(function));
    chain.resize(1, {function});
  }
  return fmt::format("ptxrt: LLVM's NVPTX back end cannot compile {}: {}{}\n", file,
                     std::regex_replace(reason, std::regex("0x[0-9a-f]+:? ?"), ""), to_text(chain));
}

} // namespace ptxrt::toolchain
