// A set of threads of one launch, which the collapser shows as ranges of indices.
#pragma once

#include "loader/printf/lines/origin.hpp"

#include <array>
#include <vector>

namespace ptxrt::loader {

/// `first`, `first + step` and so on, up to `last`.
struct index_range {
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t step = 1;

  auto operator<=>(const index_range &) const = default;
};

/// The threads whose indices all lie in these ranges: the thread's x, y and z, then the block's.
using thread_box = std::array<index_range, 6>;

class thread_set {
public:
  void add(const origin &member);

  /// Disjoint boxes that cover exactly the members, in order. They do not depend on the order in
  /// which members were added.
  std::vector<thread_box> boxes(const launch_identity &launch);
  /// Includes the memory that `boxes` will need.
  size_t size_in_bytes() const {
    return runs_.capacity() * sizeof(run) + runs_.size() * sizeof(thread_box);
  }

private:
  struct run {
    uint64_t block;
    uint32_t first;
    uint32_t last;

    auto operator<=>(const run &) const = default;
    /// Extends this run over `other`. Returns false unless that overlaps it or directly follows it.
    bool absorb(const run &other);
  };

  void merge_runs();

  std::vector<run> runs_;
};

} // namespace ptxrt::loader
