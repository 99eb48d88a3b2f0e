// Reads and fills a loaded module's variable `ptxrt_state`, which may be smaller than this loader's
// `module_state`, and may be followed by a table of call sites.
#pragma once

#include "loader/driver/memory.hpp"
#include "loader/program/site_table.hpp"

#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {

class state_variable {
public:
  /// Throws if the module is built for another ABI. `name` is for messages. The variable's size
  /// need not include the table, since a program's host code knows only `sizeof ptxrt_state`.
  state_variable(const device_span &variable, std::string_view name);

  bool is_from_release_0_1() const { return variable_.size == abi::first_state_size; }

  /// Empty if the module's sites are not compiled.
  const std::vector<call_site> &sites() const { return sites_; }

  /// Numbers the sites from `first` on, for `write`. `silenced` has a flag for each.
  void number_sites(uint32_t first, const std::vector<bool> &silenced, bool has_filter);
  /// Writes as much of `state` as the module has, and the sites' entries if they are numbered.
  void write(abi::module_state state) const;

private:
  device_span variable_;
  uint32_t sites_offset_ = 0;
  std::vector<call_site> sites_;
  std::vector<uint32_t> entries_;
};

} // namespace ptxrt::loader
