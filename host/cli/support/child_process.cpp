#include "cli/support/child_process.hpp"

#include "cli/support/signals.hpp"
#include "strings.hpp"
#include "toolchain/support/input_file.hpp"

#include <algorithm>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <sstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

std::atomic<pid_t> signalled_child = 0;

void pass_signal_on(int signal, siginfo_t *origin, void * /*context*/) {
  // A terminal sends Ctrl-C to the child too, but its hangup only to the session's leader.
  if (origin->si_code != SI_KERNEL || signal == SIGHUP) {
    kill(signalled_child, signal);
  }
}

/// In the child. If it cannot start, it writes `errno` to the pipe.
[[noreturn]] void become_program(const char *file, char *const *argv, pid_t parent, int pipe) {
  // This process ignores the two, and that would be inherited.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent) {
    execv(file, argv);
  }
  const int code = errno;
  _exit(write(pipe, &code, sizeof code) < 0 ? 126 : 127);
}

/// It leaves the child a zombie, so that its number is not reused while signals are passed on.
process_end wait_for_end(pid_t child) {
  siginfo_t end = {};
  while (waitid(P_PID, child, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  return end.si_code == CLD_EXITED ? process_end{.code = end.si_status}
                                   : process_end{.signal = end.si_status};
}

} // namespace

// Boost.Process cannot give a child an argv[0] that differs from its file.
child_process::child_process(const std::filesystem::path &file, std::vector<std::string> words) {
  std::vector<char *> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });
  // If it is ignored, the child's exit code is discarded.
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = getpid();
  std::array<int, 2> pipe = {};
  id_ = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) {
    toolchain::throw_file_error("run", file, errno);
  }
  if (id_ == 0) {
    become_program(file.c_str(), argv.data(), parent, pipe[1]);
  }
  close(pipe[1]);
  int code = 0;
  const bool has_failed = read(pipe[0], &code, sizeof code) > 0;
  close(pipe[0]);
  if (has_failed) {
    waitpid(id_, nullptr, 0);
    toolchain::throw_file_error("run", file, code);
  }

  signalled_child = id_;
  struct sigaction action = {};
  action.sa_sigaction = pass_signal_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (size_t index = 0; index < passed_on.size(); ++index) {
    sigaction(passed_on[index], &action, &earlier_actions_[index]);
  }
  // One may have come just before.
  if (const int signal = pending_signal()) {
    kill(id_, signal);
  }
  end_ = std::async(std::launch::async, wait_for_end, id_);
}

child_process::~child_process() {
  kill(id_, SIGKILL);
  end_.wait();
  for (size_t index = 0; index < passed_on.size(); ++index) {
    sigaction(passed_on[index], &earlier_actions_[index], nullptr);
  }
  waitpid(id_, nullptr, 0);
}

std::optional<process_end> child_process::wait(std::optional<double> seconds) const {
  // The clock counts nanoseconds in 63 bits.
  constexpr double longest = 1e9;
  if (seconds && end_.wait_for(std::chrono::duration<double>(std::min(*seconds, longest))) ==
                     std::future_status::timeout) {
    return std::nullopt;
  }
  return end_.get();
}

std::vector<pid_t> live_descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const auto &entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<pid_t> process = to_number<pid_t>(entry.path().filename().string());
    // The file reads "12 (any name) S 1 ...", with the state and the parent.
    std::string line;
    if (!process || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) {
      continue;
    }
    char state = 0;
    pid_t parent = 0;
    if (std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent && state != 'Z') {
      children.emplace(parent, *process);
    }
  }
  std::vector<pid_t> found = {getpid()};
  for (size_t index = 0; index < found.size(); ++index) {
    const auto [first, last] = children.equal_range(found[index]);
    std::for_each(first, last, [&](const auto &pair) { found.push_back(pair.second); });
  }
  found.erase(found.begin());
  return found;
}

} // namespace ptxrt::cli
