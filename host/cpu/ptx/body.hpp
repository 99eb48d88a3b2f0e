// Parses the statements of a function. This knows PTX's grammar, and lower/ knows its instructions.
#pragma once

#include "ptx/outline.hpp"

#include <functional>
#include <variant>

namespace ptxrt::ptx {

struct operand {
  enum class kind : uint8_t {
    name,    ///< `%r1`, `!%p`, `%tid.x`, `table+8`
    integer, ///< `-1`
    f32,     ///< `0f3F800000`
    f64,     ///< `0d3FF0000000000000`, `1.5`
    address, ///< `[%rd1+8]`, `[64]`
    vector,  ///< `{%r1, %r2}`
    list,    ///< `(param0, param1)`
    pair,    ///< `%r1|%p1`
    element, ///< `table[2]`, `table[%r1+1]`
  };

  kind form = kind::name;
  std::string_view name;
  std::string_view component;
  uint64_t value = 0; ///< A constant's bits, or the offset from `name`.
  bool is_negated = false;
  std::vector<operand> items; ///< For an element of an array, its index.

  bool is_constant() const {
    return form == kind::integer || form == kind::f32 || form == kind::f64;
  }
  /// Whether an address is in the frame that clang and nvcc call %SP, which no other thread sees.
  bool is_in_frame() const { return name == "%SP"; }
  /// A constant's bits as `wanted`. Null if a constant of this form cannot have that type.
  std::optional<uint64_t> bits_as(type wanted) const;
};

struct instruction {
  uint32_t line = 0;
  std::string_view opcode;
  std::vector<std::string_view> modifiers; ///< With their dots, types included.
  std::optional<operand> guard;
  token_span operand_tokens; ///< Parsed late, so that an unknown opcode is reported first.

  std::string spelling() const;
  std::vector<operand> parse_operands() const;
};

struct label {
  uint32_t line;
  std::string_view name;
};

struct branch_targets {
  label self;
  /// A label, or with a count the prefix of a range such as `L<3>`.
  std::vector<std::pair<std::string_view, std::optional<uint32_t>>> targets;

  void for_each_target(const std::function<void(std::string_view label)> &visit) const;
};

/// A `.callprototype`, or what the functions of a `.calltargets` have in common.
struct call_prototype {
  label self;
  std::vector<declaration> results;
  std::vector<declaration> parameters;
};

struct block {
  std::vector<std::variant<instruction, declaration, label, branch_targets, call_prototype, block>>
      statements;
};

/// Takes a body from an outline, which has checked its braces. `.calltargets` needs the `module`.
block parse_body(token_span body, const outline &module);

} // namespace ptxrt::ptx
