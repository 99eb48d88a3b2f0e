#include "loader/printf/lines/thread_set.hpp"

#include <algorithm>
#include <span>

namespace ptxrt::loader {
namespace {

constexpr size_t first_block_axis = 3;

/// Threads mostly print in order.
template <class Range, class Less> void sort_unless_sorted(Range &&items, Less less) {
  if (!std::ranges::is_sorted(items, less)) {
    std::ranges::sort(items, less);
  }
}

/// The last axis but `axis` on which the boxes differ, or else `axis`.
size_t deciding_axis(const thread_box &one, const thread_box &other, size_t axis) {
  for (size_t each = one.size(); each-- != 0;) {
    if (each != axis && one[each] != other[each]) {
      return each;
    }
  }
  return axis;
}

/// Merges the boxes from `first` on that differ on `axis` alone: into ranges where they touch, and
/// into steps where three or more single indices are evenly spaced.
void merge_along(std::vector<thread_box> &boxes, size_t first, size_t axis) {
  const std::span part = std::span(boxes).subspan(first);
  if (std::ranges::all_of(part,
                          [&](const thread_box &box) { return box[axis] == part[0][axis]; })) {
    return;
  }
  sort_unless_sorted(part, [axis](const thread_box &one, const thread_box &other) {
    const size_t deciding = deciding_axis(one, other, axis);
    return one[deciding] < other[deciding];
  });

  // Each pass keeps the box at `at`, and returns how many behind it were merged into it.
  const auto compact = [&](auto merge) {
    size_t kept = first;
    for (size_t at = first; at < boxes.size(); ++kept) {
      const size_t merged = merge(at);
      boxes[kept] = boxes[at];
      at += merged + 1;
    }
    boxes.resize(kept);
  };
  const auto is_in_line = [&](size_t at, size_t other) {
    return other < boxes.size() && deciding_axis(boxes[at], boxes[other], axis) == axis;
  };
  compact([&](size_t at) {
    size_t next = at + 1;
    for (; is_in_line(at, next) && boxes[next][axis].first - 1 == boxes[at][axis].last; ++next) {
      boxes[at][axis].last = boxes[next][axis].last;
    }
    return next - at - 1;
  });
  compact([&](size_t at) -> size_t {
    const auto is_single = [&](size_t other) {
      return is_in_line(at, other) && boxes[other][axis].first == boxes[other][axis].last;
    };
    const auto gap_before = [&](size_t other) {
      return boxes[other][axis].first - boxes[other - 1][axis].first;
    };
    size_t last = at;
    while (is_single(last) && is_single(last + 1) && gap_before(last + 1) == gap_before(at + 1)) {
      ++last;
    }
    if (last - at < 2) {
      return 0;
    }
    boxes[at][axis] = {boxes[at][axis].first, boxes[last][axis].first, gap_before(at + 1)};
    return last - at;
  });
}

} // namespace

void thread_set::keep(const run &ended) {
  // Threads that print the same line again and again must not make the set grow.
  if (runs_.size() == runs_.capacity()) {
    merge_runs();
    runs_.reserve(runs_.size() * 2);
  }
  runs_.push_back(ended);
}

void thread_set::merge_runs() {
  sort_unless_sorted(runs_, std::less());
  size_t kept = 0;
  for (const run &each : runs_) {
    if (kept == 0 || !runs_[kept - 1].absorb(each)) {
      runs_[kept++] = each;
    }
  }
  runs_.resize(kept);
}

void thread_set::list_boxes(const launch_identity &launch, std::vector<thread_box> &all) {
  if (!runs_.empty()) {
    runs_.push_back(latest_);
    merge_runs();
  }
  const std::span runs = runs_.empty() ? std::span(&latest_, 1) : std::span(runs_);
  all.clear();
  all.reserve(runs.size());
  size_t first_of_block = 0;
  for (auto each = runs.begin(); each != runs.end(); ++each) {
    for (origin from = {launch, each->block, each->first}; from.thread <= each->last;) {
      const dim3 thread = from.thread_index();
      const dim3 block = from.block_index();
      const uint32_t in_row = std::min(launch.block_dim_x - thread.x, each->last + 1 - from.thread);
      all.push_back({{{thread.x, thread.x + in_row - 1},
                      {thread.y, thread.y},
                      {thread.z, thread.z},
                      {block.x, block.x},
                      {block.y, block.y},
                      {block.z, block.z}}});
      from.thread += in_row;
    }
    if (each + 1 == runs.end() || each[1].block != each->block) {
      for (size_t axis = 0; axis < first_block_axis && all.size() > first_of_block + 1; ++axis) {
        merge_along(all, first_of_block, axis);
      }
      first_of_block = all.size();
    }
  }
  for (size_t axis = first_block_axis; axis < thread_box().size() && all.size() > 1; ++axis) {
    merge_along(all, 0, axis);
  }
  sort_unless_sorted(all, [](const thread_box &one, const thread_box &other) {
    return std::ranges::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(),
                                                other.rend(), {}, &index_range::first,
                                                &index_range::first);
  });
}

} // namespace ptxrt::loader
