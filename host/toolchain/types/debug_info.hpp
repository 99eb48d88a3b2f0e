// What DWARF and LLVM's debug metadata have in common, and the types that it describes.
#pragma once

#include "toolchain/types/source_type.hpp"

#include <functional>

namespace ptxrt::toolchain {

/// The standard's constants. LLVM's list of them needs none of its libraries.
enum dwarf_code : uint16_t {
#define HANDLE_DW_TAG(code, name, ...) DW_TAG_##name = (code),
#define HANDLE_DW_AT(code, name, ...) DW_AT_##name = (code),
#define HANDLE_DW_ATE(code, name, ...) DW_ATE_##name = (code),
#define HANDLE_DW_FORM(code, name, ...) DW_FORM_##name = (code),
#define HANDLE_DW_OP(code, name, ...) DW_OP_##name = (code),
#include <llvm/BinaryFormat/Dwarf.def>
};

/// An entry's offset in DWARF, or a node's number in IR. Null is void.
using entry_id = std::optional<uint64_t>;

struct debug_entry {
  uint64_t tag = 0;
  std::string name;
  entry_id type;
  uint64_t size = 0;
  uint64_t encoding = 0;
  uint64_t bit_offset = 0;     ///< Of a member, from the start of its struct.
  uint64_t bit_count = 0;      ///< Of a bit-field.
  uint64_t count = 0;          ///< Of an array's dimension.
  bool is_declaration = false; ///< A static member, or a struct without its definition.
  bool is_virtual = false;
  std::vector<uint64_t> children;
};

using entry_lookup = std::function<debug_entry(uint64_t id)>;

/// Throws `error` if a type contains itself.
type_ref type_from_debug_info(entry_id id, const entry_lookup &lookup);

} // namespace ptxrt::toolchain
