// What the checks have found in this process: each distinct finding once, with its count.
#pragma once

#include "cpu/exec/module.hpp"

#include <functional>
#include <list>
#include <map>

namespace ptxrt::cpu::check {

/// A call stack of a kernel, innermost first. It is empty for what no one thread did.
struct site {
  const kernel *code = nullptr;
  std::vector<uint32_t> lines;
};

struct report_text {
  std::string what;
  std::string details; ///< Indented lines.
};

/// What makes a finding distinct.
struct sighting {
  finding_kind kind;
  site here;
  site other; ///< The earlier access, or where an uninitialised value came from.
  bool is_harmless = false;
  bool is_fatal = false; ///< Its thread stops, so it cannot be silenced.
  /// It is held back until the launch ends, and dropped if a finding of this kind names its last
  /// site, or both sites of a race. That finding is then its cause, or says the same better.
  std::optional<finding_kind> explained_by;
};

struct finding {
  enum class outcome : uint8_t { error, note, silenced, explained };

  /// A source line, or else a line of PTX.
  struct place {
    std::string file;
    uint32_t line = 0;
    std::string kernel; ///< Only without a file.

    auto operator<=>(const place &) const = default;
  };

  finding_kind kind;
  std::atomic<outcome> result;
  std::string kernel;
  std::string subject;
  std::vector<place> places;
  report_text text;
  std::optional<finding_kind> explained_by;
  std::atomic<uint64_t> count = 0;
};

/// Any thread may use it.
class finding_log {
public:
  static finding_log &get();

  /// Finds the finding, or makes and prints it. The caller counts it. It lasts for good.
  finding &add(const modes &mode, const sighting &seen,
               const std::function<report_text()> &describe);
  /// Prints or drops the findings that are held back.
  void release_held();
  /// Prints the summary, and saves the findings, if it has not yet. Returns whether any is an
  /// error.
  bool finish(const modes &mode);

private:
  using key = std::tuple<finding_kind, finding::outcome, bool, std::vector<finding::place>>;

  void publish(const finding &found) const;
  std::string summary() const;
  void save(const std::filesystem::path &file) const;

  std::mutex mutex_;
  std::list<finding> all_;
  std::map<key, finding *> known_;
  std::vector<finding *> held_;
  bool is_finished_ = false;
};

} // namespace ptxrt::cpu::check
