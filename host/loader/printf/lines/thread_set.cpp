#include "loader/printf/lines/thread_set.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

constexpr size_t first_block_axis = 3;

/// Merges the boxes that differ on `axis` alone: into ranges where they touch, and into steps where
/// three or more single indices are evenly spaced.
void merge_along(std::vector<thread_box> &boxes, size_t axis) {
  const auto across = [axis](thread_box box) {
    box[axis] = {};
    return box;
  };
  std::ranges::sort(boxes, {},
                    [&](const thread_box &box) { return std::pair(across(box), box[axis]); });

  // Each pass keeps the box at `at`, and returns how many behind it were merged into it.
  const auto compact = [&](auto merge) {
    size_t kept = 0;
    for (size_t at = 0; at < boxes.size(); ++kept) {
      const size_t merged = merge(at);
      boxes[kept] = boxes[at];
      at += merged + 1;
    }
    boxes.resize(kept);
  };
  const auto is_in_line = [&](size_t at, size_t other) {
    return other < boxes.size() && across(boxes[at]) == across(boxes[other]);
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

bool thread_set::run::absorb(const run &other) {
  if (other.block != block || other.first < first || other.first > last + 1) {
    return false;
  }
  last = std::max(last, other.last);
  return true;
}

void thread_set::add(const origin &member) {
  const run alone = {member.block, member.thread, member.thread};
  if (!runs_.empty() && runs_.back().absorb(alone)) {
    return;
  }
  // Threads that print the same line again and again must not make the set grow.
  if (runs_.size() == runs_.capacity()) {
    merge_runs();
    runs_.reserve(runs_.size() * 2);
  }
  runs_.push_back(alone);
}

void thread_set::merge_runs() {
  std::ranges::sort(runs_);
  size_t kept = 0;
  for (const run &each : runs_) {
    if (kept == 0 || !runs_[kept - 1].absorb(each)) {
      runs_[kept++] = each;
    }
  }
  runs_.resize(kept);
}

std::vector<thread_box> thread_set::boxes(const launch_identity &launch) {
  merge_runs();
  std::vector<thread_box> all;
  all.reserve(runs_.size());
  std::vector<thread_box> of_block;
  for (auto each = runs_.begin(); each != runs_.end(); ++each) {
    for (origin from = {launch, each->block, each->first}; from.thread <= each->last;) {
      const dim3 thread = from.thread_index();
      const dim3 block = from.block_index();
      const uint32_t in_row = std::min(launch.block_dim_x - thread.x, each->last + 1 - from.thread);
      of_block.push_back({{{thread.x, thread.x + in_row - 1},
                           {thread.y, thread.y},
                           {thread.z, thread.z},
                           {block.x, block.x},
                           {block.y, block.y},
                           {block.z, block.z}}});
      from.thread += in_row;
    }
    if (each + 1 == runs_.end() || each[1].block != each->block) {
      for (size_t axis = 0; axis < first_block_axis && of_block.size() > 1; ++axis) {
        merge_along(of_block, axis);
      }
      all.insert(all.end(), of_block.begin(), of_block.end());
      of_block.clear();
    }
  }
  for (size_t axis = first_block_axis; axis < thread_box().size() && all.size() > 1; ++axis) {
    merge_along(all, axis);
  }
  std::ranges::sort(all, [](const thread_box &one, const thread_box &other) {
    return std::ranges::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(),
                                                other.rend(), {}, &index_range::first,
                                                &index_range::first);
  });
  return all;
}

} // namespace ptxrt::loader
