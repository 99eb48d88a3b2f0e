// Reads the DWARF that PTX spells out in `.section` blocks, as nvcc -G writes it.
#include "toolchain/support/error.hpp"
#include "toolchain/types/debug_info.hpp"
#include "toolchain/types/program_types.hpp"

namespace ptxrt::toolchain {
namespace {

/// A section's bytes. An address that is given by a symbol reads as zero.
class dwarf_section {
public:
  dwarf_section(const ptx::outline &module, std::string_view name) {
    const ptx::token_span all = module.tokens();
    const auto start = std::ranges::adjacent_find(all, [&](const auto &first, const auto &second) {
      return first.text == ".section" && second.text == name;
    });
    if (start != all.end()) {
      assemble(ptx::cursor({start + 2, all.end()}));
    }
  }

  bool at_end() const { return position >= bytes_.size(); }

  uint64_t fixed(size_t size) {
    uint64_t value = 0;
    for (size_t index = 0; index < size; ++index) {
      if (at_end()) {
        throw error("the DWARF is cut short");
      }
      value |= uint64_t{bytes_[position++]} << (8 * index);
    }
    return value;
  }

  uint64_t leb128() {
    uint64_t value = 0;
    for (uint64_t shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = fixed(1);
      value |= shift < 64 ? (byte & 0x7F) << shift : 0;
    }
    return value;
  }

  std::string text() {
    std::string result;
    while (const char letter = static_cast<char>(fixed(1))) {
      result.push_back(letter);
    }
    return result;
  }

  size_t position = 0;

private:
  void assemble(ptx::cursor tokens) {
    tokens.expect("{");
    while (!tokens.accept("}")) {
      if (tokens.peek(1).text == ":") {
        tokens.next();
        tokens.next();
        continue;
      }
      const std::optional<ptx::type> width = ptx::find_type(tokens.peek().text);
      if (!width || width->size() > sizeof(uint64_t)) {
        tokens.fail_expecting("data");
      }
      tokens.next();
      do {
        const uint64_t value = operand(tokens);
        for (size_t index = 0; index < width->size(); ++index) {
          bytes_.push_back(value >> (8 * index));
        }
      } while (tokens.accept(","));
    }
  }

  static uint64_t operand(ptx::cursor &tokens) {
    if (tokens.accept("-")) {
      return -tokens.expect_integer();
    }
    if (tokens.at(ptx::token_kind::number)) {
      return tokens.expect_integer();
    }
    do {
      tokens.next();
    } while (tokens.accept("+") || tokens.accept("-"));
    return 0;
  }

  std::vector<uint8_t> bytes_;
};

struct abbreviation {
  uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<uint64_t, uint64_t>> attributes; ///< Each with its form.
};

std::map<uint64_t, abbreviation> read_abbreviations(dwarf_section section) {
  std::map<uint64_t, abbreviation> table;
  while (const uint64_t code = section.at_end() ? 0 : section.leb128()) {
    abbreviation &item = table[code];
    item.tag = section.leb128();
    item.has_children = section.fixed(1) != 0;
    for (uint64_t name = section.leb128(), form = section.leb128(); name != 0;
         name = section.leb128(), form = section.leb128()) {
      item.attributes.emplace_back(name, form);
    }
  }
  return table;
}

/// The entries of the first unit. The compilers put a whole module into one.
class dwarf_unit {
public:
  explicit dwarf_unit(const ptx::outline &module) : info_(module, ".debug_info") {
    if (info_.at_end()) {
      return;
    }
    const auto table = read_abbreviations({module, ".debug_abbrev"});
    const uint64_t end = info_.fixed(4) + 4;
    if (info_.fixed(2) > 4) {
      throw error("the DWARF is too new");
    }
    info_.fixed(4);
    address_size_ = std::min(info_.fixed(1), sizeof(uint64_t));
    std::vector<uint64_t> parents;
    while (info_.position < end) {
      const uint64_t id = info_.position;
      const auto found = table.find(info_.leb128());
      if (found == table.end()) {
        parents.resize(std::max<size_t>(parents.size(), 1) - 1);
        continue;
      }
      read_entry(id, found->second);
      if (!parents.empty()) {
        entries[parents.back()].children.push_back(id);
      }
      if (found->second.has_children) {
        parents.push_back(id);
      }
    }
  }

  /// A local variable may have the name of a global one.
  bool is_static(uint64_t id) const {
    return linkage_names.contains(id) ||
           std::ranges::binary_search(entries.begin()->second.children, id);
  }

  std::map<uint64_t, debug_entry> entries;
  std::map<uint64_t, std::string> linkage_names;

private:
  /// The only expression that matters here is a member's offset.
  uint64_t read_block(uint64_t size) {
    const size_t end = info_.position + size;
    const uint64_t value = size > 1 && info_.fixed(1) == DW_OP_plus_uconst ? info_.leb128() : 0;
    info_.position = std::max(end, info_.position);
    return value;
  }

  uint64_t read_number(uint64_t form) {
    switch (form) {
    case DW_FORM_flag_present:
      return 1;
    case DW_FORM_data1:
    case DW_FORM_flag:
      return info_.fixed(1);
    case DW_FORM_data2:
      return info_.fixed(2);
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_sec_offset:
      return info_.fixed(4);
    case DW_FORM_data8:
      return info_.fixed(8);
    case DW_FORM_addr:
    case DW_FORM_ref_addr:
      return info_.fixed(address_size_);
    case DW_FORM_udata:
    case DW_FORM_sdata:
      return info_.leb128();
    case DW_FORM_block1:
      return read_block(info_.fixed(1));
    case DW_FORM_block2:
      return read_block(info_.fixed(2));
    case DW_FORM_block4:
      return read_block(info_.fixed(4));
    case DW_FORM_block:
    case DW_FORM_exprloc:
      return read_block(info_.leb128());
    default:
      throw error("the DWARF has the form {:#x}", form);
    }
  }

  void read_entry(uint64_t id, const abbreviation &shape) {
    debug_entry &entry = entries[id];
    std::map<uint64_t, uint64_t> numbers;
    for (const auto &[name, form] : shape.attributes) {
      if (form != DW_FORM_string) {
        numbers[name] = read_number(form);
      } else if (name == DW_AT_name) {
        entry.name = info_.text();
      } else if (name == DW_AT_linkage_name || name == DW_AT_MIPS_linkage_name) {
        linkage_names[id] = info_.text();
      } else {
        info_.text();
      }
    }
    entry.tag = shape.tag;
    entry.type = numbers.contains(DW_AT_type) ? entry_id(numbers[DW_AT_type]) : std::nullopt;
    entry.size = numbers[DW_AT_byte_size];
    entry.encoding = numbers[DW_AT_encoding];
    entry.count =
        numbers.contains(DW_AT_upper_bound) ? numbers[DW_AT_upper_bound] + 1 : numbers[DW_AT_count];
    entry.is_declaration = numbers[DW_AT_declaration] != 0;
    entry.is_virtual = numbers[DW_AT_virtuality] != 0;
    entry.bit_count = numbers[DW_AT_bit_size];
    entry.bit_offset = numbers[DW_AT_data_member_location] * 8 + numbers[DW_AT_data_bit_offset];
    // DWARF 2 counts a bit-field's place from the high end of its word.
    if (numbers.contains(DW_AT_bit_offset)) {
      entry.bit_offset += entry.size * 8 - numbers[DW_AT_bit_offset] - entry.bit_count;
    }
  }

  dwarf_section info_;
  uint64_t address_size_ = 0;
};

program_types types_in(const dwarf_unit &unit, const ptx::outline &module) {
  const entry_lookup lookup = [&](uint64_t id) {
    const auto found = unit.entries.find(id);
    return found == unit.entries.end() ? debug_entry() : found->second;
  };
  program_types types;
  for (const auto &[id, entry] : unit.entries) {
    const auto linked = unit.linkage_names.find(id);
    const std::string &symbol = linked == unit.linkage_names.end() ? entry.name : linked->second;
    const ptx::function *function = module.find_function(symbol);
    if (entry.tag == DW_TAG_subprogram && function != nullptr && function->is_kernel) {
      std::vector<typed_name> parameters;
      for (const uint64_t child : entry.children) {
        if (const debug_entry each = lookup(child); each.tag == DW_TAG_formal_parameter) {
          parameters.push_back({each.name, type_from_debug_info(each.type, lookup)});
        }
      }
      types.add_kernel(symbol, std::move(parameters));
    } else if (entry.tag == DW_TAG_variable && unit.is_static(id) &&
               module.find_variable(symbol) != nullptr) {
      types.add_variable(symbol, type_from_debug_info(entry.type, lookup));
    }
  }
  return types;
}

} // namespace

program_types read_dwarf_types(const ptx::outline &module) {
  // Malformed debug sections must not stop PTX that ptxas accepts from running.
  try {
    return types_in(dwarf_unit(module), module);
  } catch (const std::runtime_error &) {
    return {};
  }
}

} // namespace ptxrt::toolchain
