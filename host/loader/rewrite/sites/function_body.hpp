// Finds the calls in a function's body, and where their arguments may come from.
//
// It ignores control flow: a register may hold whatever any instruction of the function writes to a
// register of that name. Compilers write most registers once, so little is lost. It takes any
// tokens, and leaves it to the driver to refuse what is malformed.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

struct statement {
  ptx::token_span tokens; ///< All of them, with the semicolon.
  ptx::token_span guard;  ///< Such as `@ ! %p1`.
  /// For a label, its colon. A declaration has its first directive, and a brace itself.
  std::string_view opcode;
  ptx::token_span modifiers;
  std::vector<ptx::token_span> operands;

  std::string_view text() const { return ptx::text_between(tokens.front(), tokens.back()); }
  bool has(std::string_view modifier) const;
};

/// A call of a function by its name, whose values are in registers or in `.param` variables that
/// serve only this call.
struct direct_call {
  struct argument {
    ptx::token_span value;
    const statement *store = nullptr; ///< The `st.param`, if there is one.
  };

  const statement *call = nullptr;
  const ptx::token *callee = nullptr;
  std::vector<argument> arguments;
  std::string_view result_register;
  std::vector<const statement *> result_loads; ///< Of integers, by `ld.param`.
};

/// All that an operand may hold.
struct value_sources {
  std::set<uint64_t> numbers;
  ptx::name_set symbols;      ///< Their addresses.
  ptx::name_set parameters;   ///< Of the function itself.
  bool may_be_local = false;  ///< A generic address in local memory.
  bool may_be_result = false; ///< What a call returned.
  bool may_be_other = false;

  size_t count() const {
    return numbers.size() + symbols.size() + parameters.size() + (may_be_local ? 1 : 0) +
           (may_be_result ? 1 : 0);
  }
  /// Null unless the operand always holds one number.
  std::optional<uint64_t> number() const {
    return !may_be_other && count() == 1 && !numbers.empty() ? std::optional(*numbers.begin())
                                                             : std::nullopt;
  }
};

class function_body {
public:
  explicit function_body(const ptx::function &function);

  /// Without the labels that no branch names.
  const std::vector<statement> &statements() const { return statements_; }
  /// Leaves out the calls of any other form.
  std::vector<direct_call> direct_calls() const;
  value_sources sources_of(ptx::token_span operand) const;

private:
  /// With whether an offset is added to it, which only a local address survives.
  using traced_operand = std::pair<ptx::token_span, bool>;

  /// Adds what `writer` may write to `found`, or the operands that it copies to `pending`.
  void follow(const statement &writer, bool has_offset, value_sources &found,
              std::vector<traced_operand> &pending) const;
  std::optional<direct_call> read_call(size_t at) const;
  bool is_parameter(std::string_view name) const;

  const ptx::function &function_;
  std::vector<statement> statements_;
  std::unordered_map<std::string_view, std::vector<size_t>> writers_; ///< By register.
  ptx::name_set param_variables_;
};

/// Null unless the tokens are one integer without a sign.
std::optional<uint64_t> integer_of(ptx::token_span tokens);

} // namespace ptxrt::loader
