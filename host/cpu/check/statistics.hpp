#pragma once

#include "cpu/abi/access.hpp"

#include <string>
#include <unordered_map>

namespace ptxrt::cpu::check {

/// What `--stats` counts in one launch, once for each lane that does it.
class statistics {
public:
  void count(uint64_t address, access what, bool is_on_host);
  void count_fence(memory_scope scope) { ++fences_[static_cast<size_t>(scope)]; }

  std::string text(uint64_t warps) const;

private:
  std::unordered_map<uint64_t, uint64_t> global_atomics_; ///< By address.
  uint64_t shared_atomics_ = 0;
  uint64_t strong_loads_ = 0;
  uint64_t ordered_accesses_ = 0;
  std::array<uint64_t, 3> fences_ = {};
  uint64_t host_bytes_ = 0;
};

} // namespace ptxrt::cpu::check
