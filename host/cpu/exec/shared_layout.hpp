// The addresses of a kernel's shared variables. Under `--check` a redzone follows each.
#pragma once

#include "ptx/declaration.hpp"

#include <map>
#include <set>

namespace ptxrt::cpu {

struct shared_layout {
  struct variable {
    std::string_view name;
    uint32_t offset;
    uint32_t size;
  };

  /// A multiple of any alignment that matters, so that a redzone hides no misaligned access.
  static constexpr uint32_t redzone = 1024;

  shared_layout(const std::vector<ptx::declaration> &declared, const std::set<size_t> &used,
                bool has_redzones);

  /// `addresses` as generated code reads them.
  std::vector<uint32_t> address_table() const;
  uint32_t size_with(uint32_t dynamic) const {
    return dynamic == 0 ? static_end : dynamic_offset + dynamic;
  }
  uint32_t size_without_redzones(uint32_t dynamic) const {
    return dynamic == 0 ? static_size : dynamic_offset - redzone_bytes + dynamic;
  }

  std::map<size_t, uint32_t> addresses; ///< Of those that the kernel uses, by their index.
  std::vector<variable> statics;        ///< In order of address.
  uint64_t static_size = 0;             ///< As on a GPU, without the redzones.
  variable reserved = {}; ///< The scratch space of cooperative groups, if they use it.
  uint32_t static_end = 0;
  uint32_t dynamic_offset = 0;
  uint32_t redzone_bytes = 0; ///< Of all the redzones below `dynamic_offset`.
};

} // namespace ptxrt::cpu
