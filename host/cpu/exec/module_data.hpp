// The memory of a module's global and constant variables.
#pragma once

#include "cpu/abi/placement.hpp"
#include "cpu/exec/address_space.hpp"

#include <deque>

namespace ptxrt::cpu {

class module_data {
public:
  struct variable {
    uint64_t address; ///< Generic.
    uint64_t size;
    bool is_managed = false;
  };

  /// If `original` is not null, it has the same source, and the two share its managed variables.
  module_data(const ptx::outline &outline, address_space &memory, const module_data *original);

  const cpu::placement &placement() const { return placement_; }
  std::optional<variable> find(std::string_view name) const;

private:
  /// A variable, and the function that declares it, if one does.
  struct owned_declaration {
    ptx::declaration item;
    const ptx::function *owner;
  };

  uint64_t allocate(size_t size, allocation_kind kind, size_t alignment);
  std::vector<owned_declaration> gather(const ptx::outline &outline);
  void place(const std::vector<owned_declaration> &declared, const module_data *original);
  uint64_t address_of(const ptx::outline &outline, const ptx::token &name, bool generic) const;

  address_space &memory_;
  std::vector<std::shared_ptr<void>> allocations_;
  std::deque<std::string> function_variable_names_;
  cpu::placement placement_;
  std::unordered_map<std::string_view, variable> variables_;
};

} // namespace ptxrt::cpu
