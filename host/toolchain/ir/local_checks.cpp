#include "toolchain/ir/local_checks.hpp"

#include "toolchain/ir/module.hpp"
#include "toolchain/ir/operation.hpp"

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

/// Which bytes of a type to mark. Padding must stay `undef`, as copying it is no fault.
struct type_layout {
  std::vector<bool> marks; ///< Empty for a type that is unknown, or too large.
  uint64_t alignment = 1;

  void pad_to(uint64_t multiple) {
    marks.resize((marks.size() + multiple - 1) / multiple * multiple);
  }
};

/// Zero for any other type.
uint64_t scalar_size(std::string_view type) {
  return type == "i8"                                          ? 1
         : type == "i16" || type == "half" || type == "bfloat" ? 2
         : type == "i32" || type == "float"                    ? 4
         : type == "i64" || type == "double" || type == "ptr"  ? 8
         : type == "i128"                                      ? 16
                                                               : 0;
}

type_layout layout_of(std::string_view type, const type_map &structs);

type_layout layout_of_struct(const std::vector<std::string_view> &members,
                             const type_map &structs) {
  type_layout whole;
  for (const std::string_view type : members) {
    type_layout member = layout_of(type, structs);
    if (member.marks.empty()) {
      return {};
    }
    if (type == "i8" || type.ends_with(" x i8]")) {
      // clang spells out some padding as bytes, and gives an empty struct one.
      if (members.size() == 1 ? type == "i8"
                              : std::ranges::count(members, type) != std::ssize(members)) {
        member.marks.assign(member.marks.size(), false);
      }
    } else if (type.starts_with('i')) {
      // It may hold bit-fields, and then its higher bits may be padding.
      std::fill(member.marks.begin() + 1, member.marks.end(), false);
    }
    whole.pad_to(member.alignment);
    whole.marks.insert(whole.marks.end(), member.marks.begin(), member.marks.end());
    whole.alignment = std::max(whole.alignment, member.alignment);
  }
  whole.pad_to(whole.alignment);
  return whole.marks.size() <= max_variable_size ? whole : type_layout{};
}

type_layout layout_of(std::string_view type, const type_map &structs) {
  if (const bool is_vector = consume(type, "<"); is_vector || consume(type, "[")) {
    const uint64_t count = consume_number(type);
    const type_layout element =
        consume(type, " x ") ? layout_of(type.substr(0, type.size() - 1), structs) : type_layout{};
    if (element.marks.empty() || count > max_variable_size / element.marks.size() ||
        (is_vector && !std::has_single_bit(count))) {
      return {};
    }
    type_layout whole = {{}, is_vector ? count * element.marks.size() : element.alignment};
    for (uint64_t index = 0; index < count; ++index) {
      whole.marks.insert(whole.marks.end(), element.marks.begin(), element.marks.end());
    }
    return whole;
  }
  if (const auto found = structs.find(type); found != structs.end()) {
    return layout_of_struct(split_operands(found->second), structs);
  }
  const uint64_t size = scalar_size(type);
  return {std::vector<bool>(size, true), size};
}

/// Fills the marked bytes from a register that nothing wrote.
void append_marks(std::vector<std::string> &body, std::string_view variable,
                  const std::vector<bool> &marks) {
  for (auto end = marks.begin();;) {
    const auto start = std::find(end, marks.end(), true);
    end = std::find(start, marks.end(), false);
    if (start == end) {
      return;
    }
    body.push_back(fmt::format(
        "  {0} = call i16 asm \"{{ .reg .b16 unwritten; mov.b16 $0, unwritten; }}\", \"=h\"() "
        "nounwind willreturn memory(none)\n"
        "  {0}.byte = trunc i16 {0} to i8\n"
        "  {0}.start = getelementptr inbounds i8, ptr {1}, i64 {2}\n"
        "  call void @llvm.memset.p0.i64(ptr {0}.start, i8 {0}.byte, i64 {3}, i1 false)",
        fmt::format("%ptxrt.unwritten.{}", body.size()), variable, start - marks.begin(),
        end - start));
  }
}

void mark_uninitialised(entity &function, const type_map &structs) {
  std::map<std::string, type_layout, std::less<>> variables;
  std::vector<std::string> body;
  for (std::string &line : function.body) {
    const std::string_view text = body.emplace_back(std::move(line));
    if (const size_t at = text.find(" = alloca "); at != std::string_view::npos) {
      const std::vector<std::string_view> operands = split_operands(after(text, " = alloca "));
      if (operands.size() == 2 && operands[1].starts_with("align")) {
        variables.emplace(text.substr(2, at - 2), layout_of(operands[0], structs));
      }
    } else if (text.starts_with("  call void @llvm.lifetime.start.p0(ptr ")) {
      if (const auto found = variables.find(in_parentheses(text).substr(4));
          found != variables.end()) {
        append_marks(body, found->first, found->second.marks);
      }
    }
  }
  function.body = std::move(body);
}

/// The optimiser takes a division by zero for unreachable, and a wide one is no instruction. So the
/// divisor is never zero here, and a narrow division that nothing can remove shows the fault.
void guard_division(std::string &line, size_t serial) {
  const std::optional<instruction> read = read_instruction(line);
  if (!read || read->operands.size() != 2) {
    return;
  }
  constexpr std::array divisions = {"sdiv", "udiv", "srem", "urem"};
  const std::string_view divisor = read->operands[1];
  if (std::ranges::count(divisions, read->does.name) == 0 ||
      divisor.find_first_of("-123456789") == 0) {
    return;
  }
  const value_type &type = read->does.parameters[1];
  const auto constant = [&](int number) {
    return type.lanes == 0 ? std::to_string(number)
                           : fmt::format("splat ({} {})", type.element, number);
  };
  line = fmt::format(
      "  {own}.is_valid = icmp ne {type} {divisor}, zeroinitializer\n"
      "  {own}.lanes = bitcast {flags} {own}.is_valid to i{lanes}\n"
      "  {own}.all = icmp eq i{lanes} {own}.lanes, -1\n"
      "  {own}.flag = zext i1 {own}.all to i32\n"
      "  call void asm sideeffect \"{{ .reg .u32 unused; div.u32 unused, 1, $0; }}\", \"r\""
      "(i32 {own}.flag) nounwind willreturn memory(inaccessiblemem: readwrite){place}\n"
      "  {own}.divisor = select {flags} {own}.is_valid, {type} {divisor}, {type} {one}\n"
      "  {own} = {opcode} {type} {dividend}, {own}.divisor{place}\n"
      "{assignment}select {flags} {own}.is_valid, {type} {own}, {type} {ones}{place}",
      fmt::arg("own", fmt::format("%ptxrt.division.{}", serial)), fmt::arg("type", type.text()),
      fmt::arg("flags", value_type{"i1", type.lanes}.text()),
      fmt::arg("lanes", std::max(type.lanes, 1U)), fmt::arg("one", constant(1)),
      fmt::arg("ones", constant(-1)), fmt::arg("opcode", read->does.name),
      fmt::arg("dividend", read->operands[0]), fmt::arg("divisor", divisor),
      fmt::arg("assignment", read->assignment),
      fmt::arg("place", read->location.empty() ? "" : fmt::format(", {}", read->location)));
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
    for (std::string &line : each.body) {
      guard_division(line, &line - each.body.data());
    }
  }
  code.declare("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)");
  code.append(overrun_handler);
  return code.text();
}

} // namespace ptxrt::toolchain::ir
