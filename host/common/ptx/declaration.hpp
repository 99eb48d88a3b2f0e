// Parses PTX declarations of variables, parameters and registers, and lays them out.
#pragma once

#include "ptx/lexer.hpp"
#include "ptx/type.hpp"

namespace ptxrt::ptx {

enum class space : uint8_t { generic, reg, param, local, shared, constant, global };

std::optional<space> find_space(std::string_view directive);

/// A symbol's visibility to the linker. `external` is PTX's `.extern`.
enum class linkage : uint8_t { internal, external, visible, weak, common };

/// A variable, a parameter, or a numbered set of registers such as `%r<8>`.
struct declaration {
  std::string_view name;
  uint32_t line = 0;
  space where = space::generic;
  type element;
  uint64_t count = 1; ///< Of elements. Zero for an array whose size is left open.
  /// An array's dimensions, of which the first may be open, and then a vector's length.
  std::vector<uint64_t> extents;
  uint32_t vector_length = 1;
  uint32_t alignment = 1;
  uint32_t numbered = 0;
  bool is_aggregate = false;
  bool is_pointer = false; ///< Marked `.ptr`, which not every compiler does.
  bool is_extern = false;
  bool is_managed = false;
  linkage linked = linkage::internal;
  token_span initializer;
  std::string_view text; ///< The whole statement, for a variable at module scope.

  uint64_t size() const { return count * element.size(); }
};

/// Parses from a state space to the closing semicolon.
std::vector<declaration> parse_declarations(cursor &tokens);

/// Parses a list in parentheses, if one comes next.
std::vector<declaration> parse_parameters(cursor &tokens);

/// The number of elements that its initialiser gives an array whose size was left open.
uint64_t initializer_count(const declaration &variable);

constexpr uint64_t align_up(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Lays declarations out one after another, each at its alignment.
class layout {
public:
  uint64_t place(const declaration &item) {
    const uint64_t offset = align_up(size_, item.alignment);
    size_ = offset + item.size();
    return offset;
  }
  uint64_t size() const { return size_; }

private:
  uint64_t size_ = 0;
};

} // namespace ptxrt::ptx
