// What the rule for an instruction works with: the instruction's modifiers, types and operands.
#pragma once

#include "cpu/lower/core/function.hpp"
#include "cpu/ptx/unsupported.hpp"
#include "narrow_float.hpp"

namespace ptxrt::cpu::lower {

/// Under PTX's relaxed rules, for ld, st and cvt, a register may be wider than the type.
enum class type_check : uint8_t { strict, relaxed };

inline bool is_sink(const ptx::operand &operand) {
  return operand.form == ptx::operand::kind::name && operand.name == "_";
}

/// One instruction while it is lowered. `take` consumes a modifier if it is present, and `require`
/// fails if it is not. A modifier that the rule leaves over is an error, so none is ignored.
///
/// Values are LLVM integers of the type's width, except that .f32 and .f64 are floats.
class instruction_lowering {
public:
  instruction_lowering(function_lowering &function, const ptx::instruction &source)
      : module(function.module), function(function), ir(function.ir), source_(source),
        modifiers_(source.modifiers) {}

  bool take(std::string_view modifier);
  /// Returns the index of the modifier that was taken.
  std::optional<size_t> take_one_of(std::initializer_list<std::string_view> modifiers);
  size_t require_one_of(std::initializer_list<std::string_view> modifiers);
  /// .rn, .rz, .rm or .rp.
  std::optional<rounding> take_rounding();
  rounding require_rounding();
  /// Without clusters, .shared::cluster is the block's own shared memory.
  ptx::space take_space();
  /// The length that .v2, .v4 or .v8 gives, or one.
  size_t take_vector();
  /// The next type, after `type`. It must be one of `allowed`.
  ptx::type take_type(std::string_view allowed);
  /// Takes the first type into `type` if it is in `allowed`. An untyped instruction matches "".
  bool match_type(std::string_view allowed);
  void require_all_modifiers_taken() const;

  void require_operands(size_t count) const;
  void require_architecture(uint32_t minimum) const;
  void require_version(uint32_t minimum) const;
  /// The value of an operand that must be an integer constant from `min` to `max`.
  uint64_t constant(size_t index, uint64_t min, uint64_t max) const;

  // `in` reads an operand and `out` writes operand 0, as `type` unless another type is given.
  value in(size_t index) { return read(operands[index], type); }
  value in(size_t index, ptx::type as) { return read(operands[index], as); }
  /// Reads a .u32 operand. If it is a constant, it must be from `min` to `max`.
  value in_range(size_t index, uint64_t min, uint64_t max) {
    return operands[index].is_constant() ? ir.getInt32(constant(index, min, max))
                                         : in(index, ptx::u32);
  }
  void out(value result) { out(result, type); }
  void out(value result, ptx::type as, type_check check = type_check::strict);

  value read(const ptx::operand &from, ptx::type as, type_check check = type_check::strict);
  /// Unlike `out`, this accepts the sink, `_`.
  void write(const ptx::operand &to, value result, ptx::type as,
             type_check check = type_check::strict);
  /// The storage and width of the register that `write` would store to. Null for the sink.
  std::pair<value, uint32_t> checked_result(const ptx::operand &to, ptx::type as, type_check check);
  /// Writes operand 0, which may be `d|p`.
  void out_pair(value first, ptx::type as, value predicate);

  /// The operands in braces, or the components of a vector register, or else the operand itself.
  std::vector<ptx::operand> elements(const ptx::operand &operand);
  /// Fails unless there are `count` elements.
  std::vector<ptx::operand> elements(const ptx::operand &operand, size_t count);

  /// The register that an operand names, or null.
  variable *find_register(const ptx::operand &operand);
  /// Emits a call of a function of abi/, with the thread as its first argument.
  llvm::CallInst *call_service(auto service, auto... arguments) {
    return ir.call(service, function.thread, arguments...);
  }
  llvm::Type *type_of(ptx::type which);
  bool is_guarded() const { return source_.guard.has_value(); }
  uint32_t line() const { return source_.line; }
  /// In bytes, from the start of the module's text.
  uint32_t offset() const { return source_.opcode.data() - module.outline.source().data(); }
  std::string spelling() const { return source_.spelling(); }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> problem, Args &&...args) const {
    throw ptx::error(line(), "'{}': {}", source_.spelling(),
                     fmt::format(problem, std::forward<Args>(args)...));
  }

  /// Like `fail`, for what a GPU may accept. See `ptx::unsupported`.
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> problem, Args &&...args) const {
    throw ptx::unsupported(line(), "'{}': {}", source_.spelling(),
                           fmt::format(problem, std::forward<Args>(args)...));
  }

  module_lowering &module;
  function_lowering &function;
  builder &ir;
  ptx::type type;
  std::vector<ptx::operand> operands;

private:
  /// The storage and width of a register or of its component, which must be compatible with `as`.
  std::pair<value, uint32_t> checked_register(const ptx::operand &operand, ptx::type as,
                                              type_check check);

  const ptx::instruction &source_;
  std::vector<std::string_view> modifiers_;
};

} // namespace ptxrt::cpu::lower
