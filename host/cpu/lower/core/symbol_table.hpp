// The symbols of one function, in the nested scopes of its blocks.
#pragma once

#include "cpu/lower/support/builder.hpp"
#include "cpu/ptx/body.hpp"

#include <deque>
#include <unordered_map>

namespace ptxrt::cpu::lower {

/// Kernel parameters and function inputs are read-only, and results are write-only.
enum class parameter_use : uint8_t { read_write, kernel_input, input, result };

/// A register, a parameter or a variable.
struct variable {
  ptx::declaration declared;
  value storage = nullptr; ///< The host memory of a register or a parameter.
  value address = nullptr; ///< In `address_space`, where that is known when it is declared.
  ptx::space address_space = ptx::space::generic;
  size_t shared_index = 0;
  uint32_t number = 0; ///< Within a numbered set.
  parameter_use use = parameter_use::read_write;
};

struct jump_label {
  llvm::BasicBlock *target;
  bool is_placed = false; ///< Once it is, a jump to the label is a backward jump.
};

/// The labels of a `.branchtargets` list.
using jump_table = std::vector<const jump_label *>;

using symbol = std::variant<variable, jump_label, jump_table, const ptx::call_prototype *>;

class symbol_table {
public:
  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }

  symbol &add(uint32_t line, std::string_view name, symbol entry);
  /// A numbered register such as `%r7` has no storage until the caller gives it some.
  symbol *find(std::string_view name);

  template <class Kind> Kind *find_as(std::string_view name) {
    return std::get_if<Kind>(find(name));
  }

private:
  struct scope {
    std::unordered_map<std::string_view, symbol> names;
    std::unordered_map<std::string_view, symbol> numbered; ///< By prefix.
  };

  std::deque<scope> scopes_;
};

} // namespace ptxrt::cpu::lower
