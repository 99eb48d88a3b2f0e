// The thread that made a printf call, and the call's place. Origins order by launch, block and
// thread, x fastest.
#pragma once

#include "loader/support/source_location.hpp"

#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/dim3.hpp>
#include <string>
#include <tuple>

namespace ptxrt::loader {

/// What all threads of a launch have in common.
struct launch_identity {
  uint32_t grid_id = 0; ///< It grows with each launch, by a step that the driver chooses.
  uint16_t block_dim_x = 1;
  uint16_t block_dim_y = 1;
  const std::string *kernel = nullptr; ///< Null if unknown.

  bool operator==(const launch_identity &) const = default;
};

struct origin {
  launch_identity launch;
  uint64_t block = 0;  ///< z in the top 16 bits, then y, and x in the low 32.
  uint32_t thread = 0; ///< Its linear index.
  /// Null if it is unknown, or not shown. Equal places are one object, which outlives the output.
  const source_location *where = nullptr;

  /// Lane 0 of the record's warp.
  static origin of(const abi::record_header &header, const std::string *kernel) {
    return {{header.launch, header.block_dim_x, header.block_dim_y, kernel},
            uint64_t{header.block_z} << 48 | uint64_t{header.block_y} << 32 | header.block_x,
            header.first_thread};
  }

  dim3 block_index() const {
    return {static_cast<uint32_t>(block), static_cast<uint16_t>(block >> 32),
            static_cast<uint16_t>(block >> 48)};
  }

  dim3 thread_index() const {
    if (thread < launch.block_dim_x) {
      return {thread, 0, 0};
    }
    const uint32_t row = thread / launch.block_dim_x;
    return {thread % launch.block_dim_x, row % launch.block_dim_y, row / launch.block_dim_y};
  }

  bool operator<(const origin &other) const {
    return std::tie(launch.grid_id, block, thread) <
           std::tie(other.launch.grid_id, other.block, other.thread);
  }
};

} // namespace ptxrt::loader
