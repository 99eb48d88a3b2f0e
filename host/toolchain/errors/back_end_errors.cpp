#include "toolchain/errors/back_end_errors.hpp"

#include <fmt/core.h>
#include <regex>

namespace ptxrt::toolchain {
namespace {

line_test matches(const char *pattern) {
  // std::regex recurses on each letter, and an initialiser can be very long.
  return [form = std::regex(pattern)](std::string_view line) {
    line = line.substr(0, 2000);
    return std::regex_search(line.begin(), line.end(), form);
  };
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

std::string explain_back_end(const std::string &diagnostics, const std::string &file,
                             const ir_source &source, const loader::symbol_names &names) {
  static const std::regex colours("\x1b\\[[0-9;]*m");
  const std::string plain = std::regex_replace(diagnostics, colours, "");
  std::string reason = first_group(
      plain, R"(error: (?:error in backend: |.{0,999}?in function [^:\n]{1,999}: )?(.{1,300}))");
  if (reason.empty() || reason.starts_with("clang frontend command failed")) {
    reason = plain.find("Stack dump") == std::string::npos ? "" : "it crashed";
  }
  if (reason.empty()) {
    return "";
  }
  const std::string text = source();
  std::vector<std::string> roots;
  const std::string function =
      first_group(plain, R"((?:on function '@|in function )([^' ]{1,999}))");
  if (!function.empty()) {
    roots.push_back(function);
  }
  for (const suspect &each : suspects_for(reason)) {
    if (const call_chain chain = find_in_ir(text, file, roots, each.is_in); !chain.empty()) {
      return fmt::format("ptxrt: {} uses {}{}\n", file, each.description, to_text(chain, names));
    }
  }
  if (function.empty() && plain.find("Stack dump") == std::string::npos) {
    return "";
  }
  call_chain chain;
  if (!function.empty()) {
    chain = find_in_ir(text, file, roots, mentions(function));
    chain.resize(1, {function});
  }
  return fmt::format("ptxrt: LLVM's NVPTX back end cannot compile {}: {}{}\n", file,
                     std::regex_replace(reason, std::regex("0x[0-9a-f]+:? ?"), ""),
                     to_text(chain, names));
}

} // namespace ptxrt::toolchain
