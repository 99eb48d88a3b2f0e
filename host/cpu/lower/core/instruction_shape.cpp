#include "cpu/lower/core/instruction_shape.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// Line feeds enclose the kind, because no token holds one.
bool append_kind(std::string &shape, std::string_view name, symbol_table &symbols) {
  const symbol *found = symbols.find(name);
  if (std::get_if<jump_label>(found) != nullptr) {
    shape += "\nlabel\n";
    return true;
  }
  const auto *named = std::get_if<variable>(found);
  if (named == nullptr || named->declared.where != ptx::space::reg) {
    return false;
  }
  shape += ptx::operand{.name = name}.is_in_frame() ? "\nframe" : "\n";
  shape += named->declared.element.name;
  shape.append(named->declared.vector_length, '\n');
  return true;
}

} // namespace

std::optional<std::string> shape_of(const ptx::instruction &source, symbol_table &symbols,
                                    bool is_in_kernel) {
  // An address in .param means different things in a kernel and in a function.
  std::string shape = is_in_kernel ? "kernel " : "function ";
  if (source.guard && !append_kind(shape, source.guard->name, symbols)) {
    return std::nullopt;
  }
  shape += source.spelling();
  const ptx::token *previous = nullptr;
  for (const ptx::token &word : source.operand_tokens) {
    // The space matters, as `<<` is an operator and `< <` is not.
    if (previous == nullptr || !ptx::touch(*previous, word)) {
      shape += ' ';
    }
    if (word.kind != ptx::token_kind::name) {
      shape += word.text;
    } else if (!append_kind(shape, word.text, symbols)) {
      return std::nullopt;
    }
    previous = &word;
  }
  return shape;
}

} // namespace ptxrt::cpu::lower
