// A set of threads of one launch, which the collapser shows as ranges of indices.
#pragma once

#include "loader/printf/lines/origin.hpp"

#include <array>
#include <utility>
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
  void add(const origin &member) {
    const run alone = {member.block, member.thread, member.thread};
    if (latest_.is_empty()) {
      latest_ = alone;
    } else if (!latest_.absorb(alone)) {
      keep(std::exchange(latest_, alone));
    }
  }

  /// Fills `all` with disjoint boxes that cover exactly the members, in order. They do not depend
  /// on the order in which members were added.
  void list_boxes(const launch_identity &launch, std::vector<thread_box> &all);
  /// Includes the memory that `list_boxes` will need.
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
    bool absorb(const run &other) {
      if (other.block != block || other.first < first || other.first > last + 1) {
        return false;
      }
      last = std::max(last, other.last);
      return true;
    }
    bool is_empty() const { return first > last; }
  };

  void keep(const run &ended);
  void merge_runs();

  /// It is apart from the earlier runs, so that a set of one run allocates nothing.
  run latest_ = {0, 1, 0};
  std::vector<run> runs_;
};

} // namespace ptxrt::loader
