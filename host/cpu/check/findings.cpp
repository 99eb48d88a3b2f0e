#include "cpu/check/findings.hpp"

#include "blocking_write.hpp"
#include "cpu/check/silencing.hpp"
#include "launcher.hpp"
#include "ptx/link.hpp"
#include "strings.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

using enum finding::outcome;

finding::place place_of(const site &where) {
  if (const auto position = where.code->owner->sources().own_position(where.lines)) {
    return {position->file, position->line};
  }
  return {"", where.lines.empty() ? 0 : where.lines.front(), where.code->name()};
}

std::string describe_place(const finding::place &where) {
  return where.file.empty() ? fmt::format("PTX line {}", where.line)
                            : fmt::format("{}:{}", ptx::shortened_path(where.file), where.line);
}

/// The line of a `--suppress` file that would silence it.
std::string suppression_for(const finding &found) {
  const finding::place &where = found.places.front();
  if (where.file.empty()) {
    return fmt::format("{} kernel {}", name_of(found.kind),
                       without_template_arguments(found.kernel));
  }
  return fmt::format("{} line {}", name_of(found.kind), describe_place(where));
}

/// Whether `cause` makes a report of `held` needless.
bool explains(const finding &cause, const finding &held) {
  // To silence one finding must not hide another.
  if (cause.kind != held.explained_by || cause.explained_by ||
      (cause.result != error && cause.result != held.result)) {
    return false;
  }
  return held.kind == finding_kind::race
             ? std::ranges::is_permutation(cause.places, held.places)
             : std::ranges::count(cause.places, held.places.back()) != 0;
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace

finding_log &finding_log::get() {
  static auto *const only = new finding_log;
  return *only;
}

finding &finding_log::add(const modes &mode, const sighting &seen,
                          const std::function<report_text()> &describe) {
  std::vector<finding::place> places = {place_of(seen.here)};
  if (seen.other.code != nullptr) {
    places.push_back(place_of(seen.other));
  }
  const finding::outcome result = !seen.is_fatal && is_silenced(mode.suppressions, seen) ? silenced
                                  : seen.is_harmless && !mode.is_strict                  ? note
                                                                                         : error;
  std::vector<finding::place> unordered = places;
  std::ranges::sort(unordered);

  const std::scoped_lock lock(mutex_);
  finding *&known = known_[{seen.kind, result, seen.explained_by.has_value(), unordered}];
  if (known == nullptr) {
    report_text text = describe();
    text.details = ptx::with_input_lines(text.details, seen.here.code->owner->outline().source());
    known = &all_.emplace_back();
    known->kind = seen.kind;
    known->result = result;
    known->kernel = seen.here.code->name();
    known->subject = seen.here.code->subject();
    known->places = std::move(places);
    if (!seen.is_fatal) {
      text.details += fmt::format("  to silence it with --suppress: {}\n", suppression_for(*known));
    }
    known->text = std::move(text);
    known->explained_by = seen.explained_by;
    if (seen.explained_by) {
      held_.push_back(known);
    } else {
      publish(*known);
    }
  }
  return *known;
}

void finding_log::release_held() {
  const std::scoped_lock lock(mutex_);
  for (finding *held : std::exchange(held_, {})) {
    if (std::ranges::any_of(all_, [&](const finding &each) { return explains(each, *held); })) {
      held->result = explained;
    }
    publish(*held);
  }
}

void finding_log::publish(const finding &found) const {
  if (found.result == error || found.result == note) {
    write_blocking(stderr, fmt::format("ptxrt: check of {}: {}{}\n{}", found.subject,
                                       found.result == note ? "note: " : "", found.text.what,
                                       found.text.details));
  }
  if (found.result == error) {
    launcher::send(launcher::event::check_failed,
                   fmt::format("{} in {} at {}", name_of(found.kind), found.subject,
                               describe_place(found.places.front())));
  }
}

std::string finding_log::summary() const {
  std::map<finding::outcome, uint64_t> counts;
  std::string rows;
  for (const finding::outcome result : {error, note, silenced}) {
    for (const finding &each : all_) {
      counts[result] += each.result == result ? 1 : 0;
      if (each.result == result && result != silenced) {
        rows += fmt::format("  {}: {}, {}, in {}{}\n", result == error ? "error" : "note",
                            name_of(each.kind), counted(each.count, "time"), each.subject,
                            each.places.front().line == 0
                                ? ""
                                : " at " + join(each.places, " and ", describe_place));
      }
    }
  }
  return fmt::format(
      "ptxrt: the check found {} and {}{}\n{}", counted(counts[error], "error"),
      counted(counts[note], "note"),
      counts[silenced] == 0 ? "" : fmt::format(", and silenced {}", counts[silenced]), rows);
}

void finding_log::save(const std::filesystem::path &file) const {
  std::string lines;
  for (const finding &each : all_) {
    if (each.result == explained) {
      continue;
    }
    nlohmann::ordered_json places = nlohmann::ordered_json::array();
    for (const finding::place &where : each.places) {
      if (!where.file.empty()) {
        places.push_back({{"file", where.file}, {"line", where.line}});
      } else if (where.line != 0) {
        places.push_back({{"ptx_line", where.line}});
      }
    }
    const nlohmann::ordered_json object = {{"kind", name_of(each.kind)},
                                           {"severity", each.result == error  ? "error"
                                                        : each.result == note ? "note"
                                                                              : "silenced"},
                                           {"kernel", each.kernel},
                                           {"count", each.count.load()},
                                           {"places", places},
                                           {"message", each.text.what},
                                           {"details", each.text.details}};
    lines += object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  }
  // One write that appends, as several processes may share the file.
  if (std::ofstream output(file, std::ios::app); !(output << lines << std::flush)) {
    write_blocking(stderr, fmt::format("ptxrt: cannot write the findings to {}: {}\n",
                                       file.string(), std::strerror(errno)));
  }
}

bool finding_log::finish(const modes &mode) {
  release_held();
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_finished_, true) && !all_.empty()) {
    write_blocking(stderr, summary());
    if (!mode.findings_file.empty()) {
      save(mode.findings_file);
    }
  }
  return std::ranges::any_of(all_, [](const finding &each) { return each.result == error; });
}

} // namespace ptxrt::cpu::check
