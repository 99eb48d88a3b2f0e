#include "cudart/launcher_link.hpp"

#include "blocking_write.hpp"
#include "launcher.hpp"
#include "loader/heap/stats.hpp"
#include "strings.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fstream>
#include <future>
#include <iostream>
#include <poll.h>
#include <semaphore.h>
#include <set>
#include <stdio_ext.h>
#include <unistd.h>

namespace ptxrt::cudart {
namespace {

std::filesystem::path find_cpu_driver_dir() noexcept {
  Dl_info library = {};
  dladdr(reinterpret_cast<void *>(find_cpu_driver_dir), &library);
  std::error_code unreadable;
  return std::filesystem::canonical(library.dli_fname, unreadable).parent_path().parent_path() /
         "cpu";
}

/// Found as the library loads, because the program may change its directory later.
const std::filesystem::path cpu_driver_folder = find_cpu_driver_dir();

/// Flushes stdout first, in case both streams go to one place.
void write_after_stdout(std::string_view text) {
  write_blocking(stdout, "");
  write_blocking(stderr, text);
}

void write_notice(std::string_view sentence) {
  write_after_stdout(fmt::format("ptxrt: {}\n", sentence));
}

struct imported_settings : launcher_settings {
  bool shows_heap = false;
};

imported_settings import_settings() {
  const launcher::exec_options given = launcher::import_options();
  imported_settings settings;
  options &chosen = settings.options;
  chosen.diagnostics = write_after_stdout;
  chosen.heap_size = given.heap_size.value_or(chosen.heap_size);
  chosen.buffer_size = given.buffer_size.value_or(chosen.buffer_size);
  chosen.stack_size = given.stack_size;
  chosen.binds_system_calls = !given.uses_driver_runtime;
  chosen.checks_heap = given.checks_heap;
  chosen.lines = given.lines;
  loader::check_options(chosen);
  settings.front_end = {.names = {.heap_size = "cudaLimitMallocHeapSize or --heap",
                                  .buffer_size = "cudaLimitPrintfFifoSize or --buffer",
                                  .stack_size = "cudaLimitStackSize or --stack",
                                  .checks_heap = "ptxrt exec --heap-check",
                                  .hold_limit = "--hold-limit",
                                  .cooperative = "cudaLaunchCooperativeKernel"},
                        .needs_red_zones = given.needs_red_zones};
  // Only the launcher knows whether another device or process has the line.
  if (launcher::is_present()) {
    settings.front_end.on_line_problems = [](const std::vector<std::string> &problems) {
      for (size_t index = 0; index < problems.size(); ++index) {
        launcher::send(launcher::event::line_match, fmt::format("{} {}", index, problems[index]));
      }
    };
  }
  settings.fixes_heap_size = given.heap_size.has_value();
  settings.fixes_buffer_size = given.buffer_size.has_value();
  settings.fixes_stack_size = given.stack_size.has_value();
  settings.shows_heap = given.shows_heap;
  return settings;
}

// Neither this nor the supervisor is ever destroyed: a static destructor may still call CUDA.
const imported_settings &imported() {
  static const auto *const settings = new imported_settings(import_settings());
  return *settings;
}

/// Turns a signal that would end the process into a delivery of all output, and then that end. A
/// handler may not take locks, so it only wakes a thread.
class signal_supervisor {
public:
  static signal_supervisor &get() {
    static auto *const supervisor = new signal_supervisor;
    return *supervisor;
  }

  void add(loader::runtime &running) {
    const std::scoped_lock lock(mutex_);
    runtimes_.insert(&running);
  }
  void remove(loader::runtime &running) {
    const std::scoped_lock lock(mutex_);
    runtimes_.erase(&running);
  }

  /// Once a signal has come, the program must not go on, or take the closed ring for a failure.
  static void hold_if_ending() {
    while (signal_ != 0) {
      pause();
    }
  }

private:
  signal_supervisor() {
    if (!launcher::is_present()) {
      return;
    }
    process_ = getpid();
    sem_init(&has_signal_, 0, 0);
    // The thread must not take signals that the program waits for.
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, launcher::stop_signal());
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    std::thread([this] { deliver_on_signal(); }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);

    for (const int signal : {SIGINT, SIGTERM, SIGHUP, launcher::stop_signal()}) {
      handle_if_default(signal, on_signal);
    }
    for (const int signal : crash_signals) {
      handle_if_default(signal, on_crash);
    }
    launcher::send(launcher::event::attached);
  }

  static void handle_if_default(int signal, void (*handler)(int)) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      action.sa_handler = handler;
      action.sa_flags = SA_RESTART;
      sigaction(signal, &action, nullptr);
    }
  }

  static void end_by(int signal) {
    std::signal(signal, SIG_DFL);
    kill(getpid(), signal);
  }

  static void on_signal(int signal) {
    using namespace std::chrono_literals;
    const int64_t now_ms = std::chrono::steady_clock::now().time_since_epoch() / 1ms;
    int64_t first_ms = 0;
    if (process_ == getpid() && signalled_at_ms_.compare_exchange_strong(first_ms, now_ms)) {
      signal_ = signal;
      sem_post(&has_signal_);
    } else if (now_ms - first_ms > 250) {
      // The child of a fork has no thread, and a second Ctrl-C does not wait for a slow reader. One
      // that follows at once is the same signal, sent to the group and passed on by the launcher.
      end_by(signal);
    }
  }

  /// The thread that has crashed ends the process itself, so that a core dump shows its stack. It
  /// may hold a lock that the delivery needs, so it does not wait for ever.
  static void on_crash(int signal) {
    constexpr int wait_ms = 2000;
    if (int none = 0; process_ == getpid()) {
      if (signal_.compare_exchange_strong(none, signal)) {
        sem_post(&has_signal_);
      }
      for (int waited = 0; waited < wait_ms && !has_delivered_; ++waited) {
        poll(nullptr, 0, 1);
      }
    }
    std::signal(signal, SIG_DFL);
    raise(signal);
  }

  void deliver_on_signal() {
    while (sem_wait(&has_signal_) != 0) {
    }
    const std::scoped_lock lock(mutex_);
    for (loader::runtime *running : runtimes_) {
      running->abandon();
    }
    write_blocking(stdout, "");
    const bool has_crashed = std::ranges::count(crash_signals, signal_.load()) != 0;
    if (!runtimes_.empty()) {
      (*runtimes_.begin())->context().api().end_run(!has_crashed);
    }
    has_delivered_ = true;
    if (has_crashed) {
      return;
    }
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    end_by(signal_);
  }

  static constexpr std::array crash_signals = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

  static inline pid_t process_ = 0;
  static inline sem_t has_signal_;
  static inline std::atomic<int> signal_ = 0;
  static inline std::atomic<bool> has_delivered_ = false;
  static inline std::atomic<int64_t> signalled_at_ms_ = 0;

  std::mutex mutex_;
  std::set<loader::runtime *> runtimes_;
};

bool is_lost_output(const std::exception &problem) {
  const auto *ours = dynamic_cast<const error *>(&problem);
  return ours != nullptr && ours->status() == PTXRT_ERROR_OUTPUT;
}

/// Other errors at the end only say that the driver has shut down first.
template <class Step> void report_failure_of(Step step) noexcept {
  try {
    step();
  } catch (const std::exception &problem) {
    if (dynamic_cast<const kernel_failure *>(&problem) != nullptr || is_lost_output(problem)) {
      report_problem(problem);
    }
  }
}

/// A failure is sticky, so it is met again after any number of other problems.
struct last_problems {
  static last_problems &get() {
    static auto *const only = new last_problems;
    return *only;
  }

  std::mutex mutex;
  std::string failure;
  std::string other;
};

} // namespace

const launcher_settings &settings_from_launcher() { return imported(); }

std::vector<loader::device> visible_devices() {
  const std::string_view name = environment_variable("PTXRT_DEVICE", "auto");
  const loader::device_choice first =
      loader::choose_device(name, cpu_driver_folder, "PTXRT_DEVICE");
  if (!first.notice.empty()) {
    write_notice(first.notice);
  }
  if (name.find(':') != std::string_view::npos) {
    return {first.chosen};
  }
  return name == "cpu" || !first.notice.empty() ? loader::cpu_devices(cpu_driver_folder)
                                                : loader::gpu_devices();
}

supervised_runtime::supervised_runtime(loader::runtime &running) : running_(running) {
  signal_supervisor::get().add(running_);
  // A kernel that fails in this context is news, even if it failed so before a reset.
  last_problems &last = last_problems::get();
  const std::scoped_lock lock(last.mutex);
  last.failure.clear();
}

supervised_runtime::~supervised_runtime() { signal_supervisor::get().remove(running_); }

void supervised_runtime::stop(cu::module handle) noexcept {
  order_host_output();
  report_failure_of([&] { running_.stop(handle); });
}

void supervised_runtime::wait_at_exit() noexcept try {
  order_host_output();
  std::promise<void> end;
  const std::jthread reminder([this, ended = end.get_future()] {
    if (ended.wait_for(std::chrono::seconds(5)) == std::future_status::timeout) {
      write_notice(
          fmt::format("the program is exiting, and waits for {} to end, so that no output is lost",
                      running_.running().describe()));
    }
  });
  running_.context().call(running_.context().api().cuCtxSynchronize);
  end.set_value();
} catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): `finish` waits too
}

void supervised_runtime::finish() noexcept {
  order_host_output();
  report_failure_of([&] {
    running_.synchronize();
    running_.stop_all();
  });
  if (imported().shows_heap) {
    report_failure_of([&] { loader::report_heap(running_.measure_heap(), write_notice); });
  }
  running_.finish();
  // Listing the leaks may have found a damaged block.
  report_failure_of([&] { running_.flush(); });
  signal_supervisor::hold_if_ending();
}

void order_host_output() noexcept {
  signal_supervisor::hold_if_ending();
  // If the stream is locked, a sink may be waiting for a slow reader, and has flushed it.
  if (ftrylockfile(stdout) == 0) {
    if (__fpending(stdout) != 0) {
      write_blocking(stdout, "");
    }
    funlockfile(stdout);
  }
  // After sync_with_stdio(false), std::cout has a buffer of its own, and no lock. So only the main
  // thread, which is the one that such a program writes from, flushes it.
  static const std::ios_base::Init streams;
  static const thread_local bool is_main_thread = gettid() == getpid();
  if (is_main_thread) {
    if (auto *const own_buffer = dynamic_cast<std::filebuf *>(std::cout.rdbuf())) {
      own_buffer->pubsync();
    }
  }
}

void report_problem(const std::exception &problem) noexcept try {
  signal_supervisor::hold_if_ending();
  const bool is_failure = dynamic_cast<const kernel_failure *>(&problem) != nullptr;
  last_problems &reported = last_problems::get();
  const std::scoped_lock lock(reported.mutex);
  std::string &last = is_failure ? reported.failure : reported.other;
  if (last == problem.what()) {
    return;
  }
  last = problem.what();
  if (is_failure || is_lost_output(problem)) {
    launcher::send(is_failure ? launcher::event::kernel_failed : launcher::event::output_lost);
  }
  write_notice(last);
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the host is out of memory
}

} // namespace ptxrt::cudart
