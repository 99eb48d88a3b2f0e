#include "cpu/exec/thread_groups.hpp"

#include "cpu/exec/faults.hpp"
#include "strings.hpp"

#include <condition_variable>
#include <utility>

namespace ptxrt::cpu {
namespace {

constexpr size_t max_calls_shown = 8;
constexpr size_t max_groups_shown = 16;

std::string describe_member(const std::array<uint32_t, 6> &position) {
  return describe_thread({position[2], position[1], position[0]},
                         {position[5], position[4], position[3]});
}

struct census {
  static census &get() {
    static auto *const only = new census;
    return *only;
  }

  std::mutex mutex;
  std::condition_variable has_changed;
  size_t unanswered = 0;
  thread_groups groups;
};

} // namespace

std::string describe_stack(const kernel &code, std::string_view who,
                           std::span<const uint32_t> lines) {
  const source_map &sources = code.owner->sources();
  std::string text;
  for (size_t depth = 0; depth < lines.size(); ++depth) {
    if (depth > max_calls_shown && depth + 1 != lines.size()) {
      text += depth == max_calls_shown + 1 ? "    ...\n" : "";
      continue;
    }
    text += depth == 0 ? fmt::format("  {}, PTX line {}: {}\n", who, lines[0],
                                     sources.instruction_at(lines[0]))
                       : fmt::format("    called from PTX line {}\n", lines[depth]);
    const char *relation = "at";
    for (const ptx::source_position &place : sources.positions_at(lines[depth])) {
      text += fmt::format("    {} {}\n", std::exchange(relation, "inlined at"),
                          describe_position(place));
    }
  }
  return text;
}

void thread_groups::add(const kernel &code, dim3 block, dim3 thread,
                        std::vector<uint32_t> call_stack, std::string state) {
  members &group = groups_[{&code, std::move(call_stack), std::move(state)}];
  const std::array position = {block.z, block.y, block.x, thread.z, thread.y, thread.x};
  group.first = group.count == 0 ? position : std::min(group.first, position);
  group.last = group.count++ == 0 ? position : std::max(group.last, position);
}

std::string thread_groups::text() const {
  std::string all;
  size_t shown = 0;
  for (const auto &[where, group] : groups_) {
    if (shown++ == max_groups_shown) {
      return all + fmt::format("  and {} more groups\n", groups_.size() - max_groups_shown);
    }
    const auto &[code, lines, what] = where;
    all += group.count == 1
               ? fmt::format("  1 thread of '{}' ({})\n", shortened_name(code->name()),
                             describe_member(group.first))
               : fmt::format("  {} threads of '{}' (from {} to {})\n", group.count,
                             shortened_name(code->name()), describe_member(group.first),
                             describe_member(group.last));
    all +=
        describe_stack(*code, fmt::format("  wait{} {}", group.count == 1 ? "s" : "", what), lines);
  }
  return all;
}

census_taker::census_taker() {
  const std::scoped_lock lock(census::get().mutex);
  ++census::get().unanswered;
}

census_taker::~census_taker() {
  census &all = census::get();
  const std::scoped_lock lock(all.mutex);
  all.unanswered -= has_answered_ ? 0 : 1;
  all.has_changed.notify_all();
}

void census_taker::answer(const std::function<void(thread_groups &)> &add) {
  census &all = census::get();
  std::unique_lock lock(all.mutex);
  has_answered_ = true;
  add(all.groups);
  --all.unanswered;
  all.has_changed.notify_all();
  // Its kernel must last until the groups are described.
  all.has_changed.wait(lock, [] { return !is_wanted; });
}

std::string census_taker::take_census() {
  census &all = census::get();
  std::unique_lock lock(all.mutex);
  is_wanted = true;
  all.has_changed.wait_for(lock, std::chrono::seconds(5), [&] { return all.unanswered == 0; });
  std::string text = std::exchange(all.groups, {}).text();
  is_wanted = false;
  all.has_changed.notify_all();
  return text;
}

} // namespace ptxrt::cpu
