#include "toolchain/types/debug_info.hpp"

#include "toolchain/support/error.hpp"
#include "toolchain/support/symbols.hpp"

#include <algorithm>
#include <ranges>

namespace ptxrt::toolchain {
namespace {

/// Converts a debug entry, and those that it refers to, into a `source_type`.
class type_builder {
public:
  explicit type_builder(const entry_lookup &lookup) : lookup_(lookup) {}

  source_type build(entry_id id) const {
    constexpr int max_depth = 500;
    if (depth_ == max_depth) {
      throw error("a type is nested more than {} deep", max_depth);
    }
    type_builder next = *this;
    ++next.depth_;
    return id ? next.from_entry(lookup_(*id)) : source_type{.name = "void"};
  }

private:
  source_type from_entry(const debug_entry &entry) const {
    switch (entry.tag) {
    case DW_TAG_base_type: {
      source_type type = from_base(entry);
      type.is_storage = entry.name == "char";
      return type;
    }
    case DW_TAG_enumeration_type: {
      // nvcc does not say which integer an enum is.
      source_type type = renamed(entry.type ? build(entry.type) : signless(entry.size), entry.name);
      type.is_storage = type.is_byte() && (type.name == "byte" || type.name.ends_with("::byte"));
      return type;
    }
    case DW_TAG_typedef:
      return renamed(build(entry.type), entry.name);
    case DW_TAG_const_type: {
      source_type type = build(entry.type);
      type.name = type.name.ends_with('*') ? type.name + "const" : "const " + type.name;
      return type;
    }
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
      return build(entry.type);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return from_pointer(entry);
    case DW_TAG_array_type:
      return from_array(entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      return with_narrow_floats(from_record(entry));
    case DW_TAG_ptr_to_member_type:
      // An offset, or for a function its address too.
      return number_type("member pointer", 'i',
                         entry.type && lookup_(*entry.type).tag == DW_TAG_subroutine_type ? 16 : 8);
    default:
      return {.name = entry.tag == DW_TAG_subroutine_type ? "function" : entry.name,
              .size = entry.size};
    }
  }

  static source_type signless(uint64_t size) {
    source_type type = number_type("enum", 'i', size);
    type.is_signless = true;
    return type;
  }

  static source_type renamed(source_type type, const std::string &name) {
    type.name = name.empty() ? type.name : symbols.full_name(name);
    type.is_address |= name == "uintptr_t" || name == "intptr_t" || name == "CUdeviceptr";
    return type;
  }

  static source_type from_base(const debug_entry &entry) {
    switch (entry.encoding) {
    case DW_ATE_boolean:
      return number_type(entry.name, 'b', entry.size);
    case DW_ATE_float:
      return number_type(entry.name, 'f', entry.size);
    case DW_ATE_complex_float:
      return renamed(array_type(share(number_type("float", 'f', entry.size / 2)), 2), entry.name);
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return number_type(entry.name, 'i', entry.size);
    default:
      return number_type(entry.name, 'u', entry.size);
    }
  }

  source_type from_pointer(const debug_entry &entry) const {
    type_builder pointee = *this;
    ++pointee.pointers_;
    return pointer_type(share(pointee.build(entry.type)),
                        entry.size != 0 ? entry.size : sizeof(uint64_t));
  }

  source_type from_array(const debug_entry &entry) const {
    source_type type = build(entry.type);
    for (const uint64_t dimension : std::views::reverse(entry.children)) {
      type = array_type(share(std::move(type)), lookup_(dimension).count);
    }
    // A vector of three has room for four.
    type.size = std::max(type.size, entry.size);
    return type;
  }

  source_type from_record(const debug_entry &entry) const {
    const bool is_union = entry.tag == DW_TAG_union_type;
    source_type type = {.name = !entry.name.empty() ? symbols.full_name(entry.name)
                                : is_union          ? "union"
                                                    : "struct",
                        .size = entry.size};
    // A SPEC never fills what a second pointer points at, and stopping there ends a linked list's
    // cycle.
    if (entry.is_declaration || entry.size == 0 || pointers_ > 1) {
      return type;
    }
    std::vector<member> members;
    for (const uint64_t id : entry.children) {
      const debug_entry child = lookup_(id);
      // The place of a virtual base, or of a field of a Rust enum, is not fixed.
      if (child.tag == DW_TAG_variant_part ||
          (child.tag == DW_TAG_inheritance && child.is_virtual)) {
        return type;
      }
      if ((child.tag != DW_TAG_member && child.tag != DW_TAG_inheritance) || child.is_declaration) {
        continue;
      }
      // nvcc makes a member of each base.
      member next = {child.name.starts_with("__b_") ? "" : child.name, share(build(child.type)),
                     child.bit_offset, child.bit_count};
      const uint64_t bits = next.bit_count != 0 ? next.bit_count : next.type->size * 8;
      if (next.offset() > type.size || bits > type.size * 8 - next.bit_offset) {
        return type;
      }
      members.push_back(std::move(next));
    }
    type.form = is_union ? source_type::kind::union_type : source_type::kind::structure;
    type.members = std::move(members);
    return type;
  }

  const entry_lookup &lookup_;
  int depth_ = 0;
  int pointers_ = 0;
};

} // namespace

type_ref type_from_debug_info(entry_id id, const entry_lookup &lookup) {
  return share(type_builder(lookup).build(id));
}

} // namespace ptxrt::toolchain
