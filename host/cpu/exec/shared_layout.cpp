#include "cpu/exec/shared_layout.hpp"

#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu {

shared_layout::shared_layout(const std::vector<ptx::declaration> &declared,
                             const std::set<size_t> &used, bool has_redzones) {
  ptx::layout packed;
  uint64_t dynamic_alignment = 16;
  for (const size_t index : used) {
    if (const ptx::declaration &item = declared[index]; item.is_extern) {
      dynamic_alignment = std::max<uint64_t>(dynamic_alignment, item.alignment);
    } else {
      const auto offset = static_cast<uint32_t>(packed.place(item) + redzone_bytes);
      redzone_bytes += has_redzones ? redzone : 0;
      statics.push_back({item.name, offset, static_cast<uint32_t>(item.size())});
      reserved = item.name.starts_with("%reserved") ? statics.back() : reserved;
      addresses[index] = space_origin + offset;
      static_end = offset + item.size();
    }
  }
  static_size = packed.size();
  dynamic_offset = ptx::align_up(static_size, dynamic_alignment) + redzone_bytes;
  for (const size_t index : used) {
    if (declared[index].is_extern) {
      addresses[index] = space_origin + dynamic_offset;
    }
  }
}

std::vector<uint32_t> shared_layout::address_table() const {
  std::vector<uint32_t> table(addresses.empty() ? 0 : addresses.rbegin()->first + 1);
  for (const auto &[index, address] : addresses) {
    table[index] = address;
  }
  return table;
}

} // namespace ptxrt::cpu
