#include "cpu/driver/task_queue.hpp"

#include "cpu/exec/device_clock.hpp"

namespace ptxrt::cpu {

bool is_complete(const completion &pending) {
  return !pending.valid() || pending.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void wait_for(const completions &all) {
  for (const completion &pending : all) {
    if (pending.valid()) {
      pending.wait();
    }
  }
}

completion task_queue::push(completions after, std::function<void()> work) {
  if (!worker_.joinable()) {
    worker_ = std::jthread([this](const std::stop_token &stop) { serve(stop); });
  }
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back({std::move(after), std::move(work)});
    last_ = tasks_.back().ended = tasks_.back().end.get_future();
  }
  changed_.notify_one();
  return last_;
}

completion task_queue::room() {
  constexpr size_t max_pending = 4096;
  const std::scoped_lock lock(mutex_);
  // Half of the queue drains, so that the caller does not wait again for each task.
  return tasks_.size() < max_pending ? completion{} : tasks_[tasks_.size() - max_pending / 2].ended;
}

void task_queue::serve(const std::stop_token &stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    task next = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    wait_for(next.after);
    next.work();
    // Whoever waited may then destroy what the task refers to.
    next.work = nullptr;
    next.end.set_value(device_clock::now());
    lock.lock();
  }
}

} // namespace ptxrt::cpu
