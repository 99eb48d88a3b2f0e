// The type of a parameter or a variable, as its compiler knows it. PTX keeps little but the size.
#pragma once

#include "toolchain/types/scalar_type.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ptxrt::toolchain {

struct source_type;
/// Null where the type is not known.
using type_ref = std::shared_ptr<const source_type>;

struct member {
  std::string name; ///< Empty for a base, an anonymous union, and in IR.
  type_ref type;
  uint64_t bit_offset = 0;
  uint64_t bit_count = 0;      ///< Zero unless it is a bit-field.
  bool may_be_padding = false; ///< IR spells padding as an array of bytes.

  uint64_t offset() const { return bit_offset / 8; }
};

struct source_type {
  enum class kind : uint8_t { opaque, number, pointer, array, structure, union_type };

  kind form = kind::opaque; ///< As for void, or a struct that is only declared.
  std::string name;         ///< As in the source.
  uint64_t size = 0;
  const scalar_type *number = nullptr;
  bool is_signless = false; ///< An LLVM IR integer, which has no sign.
  bool is_address = false;  ///< An integer that may stand for a pointer, such as uintptr_t.
  bool is_storage = false;  ///< Plain char or std::byte, which stand for the bytes of any object.
  type_ref target;          ///< What a pointer points at, or an array's element.
  uint64_t count = 0;
  std::vector<member> members;

  bool is_aggregate() const { return form == kind::array || !members.empty(); }
  bool is_untyped_pointer() const { return form == kind::pointer && target->form == kind::opaque; }
  /// Whether it is an integer of one byte.
  bool is_byte() const;
  /// The element type of an array of any rank, or else the type itself.
  const source_type &innermost() const;
  bool holds_pointer() const;
};

/// `kind` is as in `scalar_type`. A number that no SPEC has, such as __int128, is opaque.
source_type number_type(std::string name, char kind, uint64_t size);
source_type pointer_type(type_ref target, uint64_t size = sizeof(uint64_t));
source_type array_type(type_ref element_type, uint64_t count);
/// CUDA's 16-bit floats are structs that wrap an integer. This treats them as f16 and bf16.
source_type with_narrow_floats(source_type type);
type_ref share(source_type type);

/// As a SPEC spells it, such as "struct(i32; pointer to f32)".
std::string to_spec(const source_type &type);
/// As in C, such as "const float *x".
std::string to_declaration(const source_type &type, std::string_view name);

} // namespace ptxrt::toolchain
