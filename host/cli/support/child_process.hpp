// Runs a user's program, which shares this process's streams, terminal and environment.
#pragma once

#include <array>
#include <csignal>
#include <filesystem>
#include <future>
#include <optional>
#include <vector>

namespace ptxrt::cli {

struct process_end {
  int code = 0;
  int signal = 0; ///< Not zero if one ended it.
};

/// While it lives, a signal that would end this process goes to the child, which decides what comes
/// of it. The child never outlives this object or this process. Only one may exist at a time.
class child_process {
public:
  /// `words` are its argv. Throws if it cannot start.
  child_process(const std::filesystem::path &file, std::vector<std::string> words);
  ~child_process();
  child_process(const child_process &) = delete;
  child_process &operator=(const child_process &) = delete;

  /// Null if the time passes first.
  std::optional<process_end> wait(std::optional<double> seconds) const;

private:
  static constexpr std::array passed_on = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

  pid_t id_ = 0;
  std::array<struct sigaction, passed_on.size()> earlier_actions_ = {};
  std::shared_future<process_end> end_;
};

/// The processes below this one that have not ended, each after its parent. They include those
/// whose parents have ended since a `child_process` was made.
std::vector<pid_t> live_descendants();

} // namespace ptxrt::cli
