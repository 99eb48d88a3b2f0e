// Counts the findings of one block. A finding that repeats costs one look-up, and takes no lock.
#pragma once

#include "cpu/check/checker.hpp"
#include "cpu/check/report.hpp"

#include <utility>

namespace ptxrt::cpu::check {

class reporter {
public:
  /// A `sighting`, by PTX lines.
  struct event {
    finding_kind kind;
    uint32_t line;
    uint32_t other_line = 0;
    const kernel *other_code = nullptr; ///< Null for the launch's own.
    bool is_harmless = false;
    bool is_fatal = false;
    std::optional<finding_kind> explained_by;

    auto operator<=>(const event &) const = default;
  };

  explicit reporter(launch_checker &owner) : owner_(owner) {}

  /// Each finding counts once from here to the next call, however many words an access has.
  void begin_instruction() { ++instruction_; }

  /// `describe` gives a `report_text` without the thread's own call stack. It is called only for a
  /// new finding.
  template <class Describe> const finding &add(const fiber &thread, event what, Describe describe) {
    uint64_t calls = 0;
    for (const uint32_t line : std::span(thread.call_lines, thread.call_depth)) {
      calls = calls * 1'000'003 + line;
    }
    entry &known = known_[{what, calls}];
    if (known.found == nullptr) {
      const kernel *const code = &owner_.launch.code();
      sighting seen = {what.kind,
                       {code, thread.call_stack(what.line)},
                       {},
                       what.is_harmless,
                       what.is_fatal,
                       what.explained_by};
      if (what.other_line != 0) {
        seen.other = {what.other_code != nullptr ? what.other_code : code, {what.other_line}};
      }
      known.found = &owner_.add_finding(seen, [&] {
        report_text text = describe();
        text.details.insert(0, describe_stack(thread, what.line));
        return text;
      });
    }
    if (std::exchange(known.instruction, instruction_) != instruction_) {
      known.found->count.fetch_add(1, std::memory_order_relaxed);
    }
    return *known.found;
  }

  /// The same for an instruction that has only this finding.
  template <class Describe>
  const finding &add_alone(const fiber &thread, event what, Describe describe) {
    begin_instruction();
    return add(thread, what, describe);
  }

private:
  struct entry {
    finding *found = nullptr;
    uint64_t instruction = 0;
  };

  launch_checker &owner_;
  std::map<std::pair<event, uint64_t>, entry> known_;
  uint64_t instruction_ = 0;
};

} // namespace ptxrt::cpu::check
