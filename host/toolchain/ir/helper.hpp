// Writes a helper: a small function that computes one operation on one list of types, and that is
// always inlined. Its parameters are %0, %1 and so on.
#pragma once

#include "toolchain/ir/module.hpp"
#include "toolchain/ir/operation.hpp"
#include "toolchain/ir/options.hpp"

namespace ptxrt::toolchain::ir {

struct value {
  value_type type;
  std::string name; ///< Or a constant.

  std::string text() const { return type.text() + " " + name; }
  /// A constant of the same type.
  value integer(int64_t number) const { return {type, std::to_string(number)}; }
  value real(double number) const;
};

class helper {
public:
  using values = std::vector<value>;
  /// Emits the body, and returns the results.
  using body_writer = values (*)(helper &);

  /// Adds the helper to the module, unless it is there, and returns its name. `write_body` also
  /// serves the helpers that this one calls.
  static std::string define(module &into, const lowering_options &options, const operation &does,
                            body_writer write_body);

  const operation &does() const { return does_; }
  const lowering_options &options() const { return options_; }
  const value_type &result_type() const { return does_.results[0]; }
  value parameter(size_t index) const;
  values parameters() const;

  // Each of these emits an instruction.

  value emit(const value_type &result, std::string_view text);
  value binary(std::string_view opcode, const value &left, const value &right);
  /// `test` is such as `icmp ult`.
  value compare(std::string_view test, const value &left, const value &right);
  value select(const value &condition, const value &if_true, const value &if_false);
  /// Emits nothing if the type is the same.
  value cast(std::string_view opcode, const value &from, const value_type &to);
  /// Between integer types.
  value resize(const value &from, uint32_t bits, bool is_signed);
  /// Declares the function too.
  value call(std::string_view callee, const value_type &result, const values &arguments);
  /// For an intrinsic that is overloaded on its first argument's type, which it returns.
  value intrinsic(std::string_view name, const values &arguments);
  /// One PTX instruction, such as `add.rp.f32`.
  value inline_ptx(std::string_view opcode, const value_type &result, const values &arguments);
  /// Calls the helper of another operation. The parameters' types are those of `arguments`.
  values apply(operation other, const values &arguments);
  value apply(std::string_view name, const value_type &result, const values &arguments,
              std::string_view rounding = "rn");

  /// For a body with loops. The first block is %entry.
  void add_text(std::string_view lines) { body_ += lines; }

private:
  helper(module &into, const lowering_options &options, const operation &does,
         body_writer write_body)
      : module_(into), options_(options), does_(does), write_body_(write_body) {}

  module &module_;
  const lowering_options &options_;
  const operation &does_;
  body_writer write_body_;
  std::string body_;
  uint32_t value_count_ = 0;
};

} // namespace ptxrt::toolchain::ir
