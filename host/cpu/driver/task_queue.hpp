// The queue behind one stream, and the futures that order its tasks after those of other queues.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace ptxrt::cpu {

/// The end of a task, and its time in nanoseconds. An empty one counts as complete.
using completion = std::shared_future<uint64_t>;
using completions = std::vector<completion>;

bool is_complete(const completion &pending);
void wait_for(const completions &all);

/// Runs tasks in order, on a thread of its own that starts with the first. Calls to it must not
/// overlap.
class task_queue {
public:
  ~task_queue() { wait_for({last_}); }

  /// The task starts once all of `after` are complete. It must not throw.
  completion push(completions after, std::function<void()> work);
  const completion &last() const { return last_; }
  /// What a caller waits for before it adds to a long queue, so that memory stays bounded however
  /// far the host runs ahead. Empty if there is room.
  completion room();

private:
  struct task {
    completions after;
    std::function<void()> work;
    std::promise<uint64_t> end;
    completion ended;
  };

  void serve(const std::stop_token &stop);

  completion last_;
  std::mutex mutex_; ///< Guards `tasks_` against the worker.
  std::condition_variable_any changed_;
  std::deque<task> tasks_;
  std::jthread worker_;
};

} // namespace ptxrt::cpu
