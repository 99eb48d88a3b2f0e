// Tells a record's kernel and launch from its grid id.
//
// A device function cannot know its kernel, and the host cannot know a launch's grid id, or even
// see a launch that the program makes itself. So the loader starts each kernel that can print with
// one store to a table in host memory, of its grid id and a number for its name. The fence that
// commits a record covers that store too.
#pragma once

#include "loader/program/program.hpp"
#include "mapping.hpp"

#include <map>
#include <mutex>

namespace ptxrt::loader {

/// Any thread may call any function.
class launch_table {
public:
  /// What the device must be able to reach.
  const mapping &memory() const { return memory_; }
  /// The PTX with those stores, for a device on which `memory()` lies at `base`.
  std::string announcing_kernels(const program &code, uint64_t base);

  /// Null if the kernel did not announce itself, or its entry has been reused.
  const std::string *kernel_of(uint32_t grid_id) const;

  /// Numbers launches from 0, in the order in which they are first asked about.
  uint64_t number_of(uint32_t grid_id);
  /// Says that `count` launches are over, even if some printed nothing.
  void skip_to(uint64_t count);

private:
  static constexpr uint32_t entries = 1 << 16;

  mapping memory_{entries * sizeof(uint64_t)};
  mutable std::mutex mutex_;
  std::map<std::string, uint32_t> ids_;
  std::vector<const std::string *> names_ = {nullptr}; ///< By id. They are the keys of `ids_`.
  std::map<uint32_t, uint64_t> numbers_;
  uint64_t next_number_ = 0;
};

} // namespace ptxrt::loader
