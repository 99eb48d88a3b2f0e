#include "toolchain/ir/local_checks.hpp"

#include "toolchain/ir/module.hpp"

#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// The CPU device knows the register's name. A GPU's assembler drops the instruction.
constexpr std::string_view overrun_handler =
    "define weak void @__ubsan_handle_local_out_of_bounds_minimal() noinline nounwind {\n"
    "  call void asm sideeffect \"{ .reg .u64 __cpu_overrun; add.u64 __cpu_overrun, 0, 0; }\", "
    "\"\"()\n"
    "  ret void\n"
    "}\n";

/// Larger variables stay in local memory, which the check knows to be uninitialised.
constexpr uint64_t max_variable_size = 1024;

using type_map = std::map<std::string, std::string, std::less<>>;

/// Zero unless all of the type is numbers or pointers of one type. Padding must stay `undef`, as
/// copying it is no fault.
uint64_t size_without_padding(std::string_view type, const type_map &structs) {
  if (consume(type, "[") || consume(type, "<")) {
    const uint64_t count = consume_number(type);
    return consume(type, " x ")
               ? count * size_without_padding(type.substr(0, type.size() - 1), structs)
               : 0;
  }
  if (const auto found = structs.find(type); found != structs.end()) {
    const std::vector<std::string_view> members = split_operands(found->second);
    const bool is_uniform =
        !members.empty() && std::ranges::count(members, members.front()) == std::ssize(members);
    const uint64_t size =
        is_uniform ? members.size() * size_without_padding(members[0], structs) : 0;
    // An empty struct has one byte.
    return size == 1 ? 0 : size;
  }
  if (consume(type, "i")) {
    const uint64_t bits = consume_number(type);
    return std::has_single_bit(bits) ? bits / 8 : 0;
  }
  return type == "half" || type == "bfloat"  ? 2
         : type == "float"                   ? 4
         : type == "double" || type == "ptr" ? 8
                                             : 0;
}

void mark_uninitialised(entity &function, const type_map &structs) {
  std::map<std::string, uint64_t, std::less<>> sizes;
  std::vector<std::string> body;
  for (std::string &line : function.body) {
    const std::string_view text = body.emplace_back(std::move(line));
    if (const size_t at = text.find(" = alloca "); at != std::string_view::npos) {
      const std::vector<std::string_view> operands = split_operands(after(text, " = alloca "));
      if (operands.size() == 2 && operands[1].starts_with("align")) {
        sizes.emplace(text.substr(2, at - 2), size_without_padding(operands[0], structs));
      }
    } else if (text.starts_with("  call void @llvm.lifetime.start.p0(ptr ")) {
      const auto found = sizes.find(in_parentheses(text).substr(4));
      if (found != sizes.end() && found->second != 0 && found->second <= max_variable_size) {
        const std::string value = fmt::format("%ptxrt.unwritten.{}", body.size());
        body.push_back(fmt::format(
            "  {0} = call i16 asm \"{{ .reg .b16 unwritten; mov.b16 $0, unwritten; }}\", \"=h\"() "
            "nounwind willreturn memory(none)\n"
            "  {0}.byte = trunc i16 {0} to i8\n"
            "  call void @llvm.memset.p0.i64(ptr {1}, i8 {0}.byte, i64 {2}, i1 false)",
            value, found->first, found->second));
      }
    }
  }
  function.body = std::move(body);
}

} // namespace

std::string with_local_checks(std::string_view text) {
  module code(text);
  type_map structs;
  for (entity &each : code.entities()) {
    if (std::string_view members = after(each.head, " = type { ");
        members.ends_with(" }") && each.head.starts_with('%') && each.head.find("union.") > 2) {
      members.remove_suffix(2);
      structs.emplace(each.head.substr(0, each.head.find(" = type ")), members);
    }
    mark_uninitialised(each, structs);
  }
  code.declare("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)");
  code.append(overrun_handler);
  return code.text();
}

} // namespace ptxrt::toolchain::ir
