// Reads an arithmetic instruction, or a call of an intrinsic, as an operation on typed operands.
#pragma once

#include "toolchain/ir/syntax.hpp"

namespace ptxrt::toolchain::ir {

/// An integer, a floating-point type of at most 64 bits, or a fixed vector of one of those.
struct value_type {
  std::string element;
  uint32_t lanes = 0; ///< Zero for a scalar.

  static value_type integer(uint32_t bits) { return {"i" + std::to_string(bits)}; }

  bool is_integer() const { return element.starts_with('i'); }
  /// half or bfloat.
  bool is_narrow() const { return element == "half" || element == "bfloat"; }
  uint32_t bits() const;
  std::string text() const;
  /// As in the name of an intrinsic: v4f32.
  std::string mangled() const;
};

struct operation {
  /// An opcode, `fcmp.PREDICATE`, or the name of an intrinsic without `llvm.` and its types.
  std::string name;
  std::vector<value_type> results; ///< Two for a struct.
  std::vector<value_type> parameters;
  std::string rounding = "rn"; ///< As PTX spells it.

  std::string result_text() const;
  bool has_type(const std::function<bool(const value_type &)> &is_wanted) const;
};

/// Views into a line.
struct instruction {
  operation does;
  std::vector<std::string_view> operands; ///< Without their types.
  std::string_view assignment;            ///< Such as `  %sum = `.
  std::string_view location;              ///< Such as `!dbg !7`, or empty.
  bool is_approximate = false;            ///< It has the flag `afn`.
  /// It is the constrained, predicated or rounded form of the operation.
  bool is_variant = false;
};

/// Null for any other line, and for other types, such as fp128.
std::optional<instruction> read_instruction(std::string_view line);

} // namespace ptxrt::toolchain::ir
