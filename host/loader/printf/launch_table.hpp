// Maps a record's grid id to its kernel's name and its launch number, for JSON output.
//
// A device function cannot know its kernel, and the host cannot know a launch's grid id, or even
// see a launch that the program makes itself. So each kernel that can print starts by storing its
// grid id and its kernel id to a table in device memory. The writer of a record copies that entry
// to this table in host memory, before the fence that commits the record (rewrite/kernel_ids.hpp).
#pragma once

#include "mapping.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace ptxrt::loader {

/// Any thread may call any function.
class launch_table {
public:
  static constexpr uint32_t entries = 1 << 16;

  /// The table, which the caller pins for the device.
  const mapping &memory() const { return memory_; }
  /// The id that a kernel of this name is to store.
  uint32_t id_of(const std::string &kernel);

  /// Null if the kernel did not store its id, or its entry has been reused.
  const std::string *kernel_of(uint32_t grid_id) const;

  /// Numbers launches from 0, in the order in which they are first asked about.
  uint64_t number_of(uint32_t grid_id);
  /// Records that `count` launches have ended, so that those which printed nothing use up a number.
  void skip_to(uint64_t count);

private:
  mapping memory_{entries * sizeof(uint64_t)};
  mutable std::mutex mutex_;
  std::map<std::string, uint32_t> ids_;
  std::vector<const std::string *> names_ = {nullptr}; ///< By id. They are the keys of `ids_`.
  std::map<uint32_t, uint64_t> numbers_;
  uint64_t next_number_ = 0;
};

} // namespace ptxrt::loader
