#include "cpu/driver/task_queue.hpp"

#include "cpu/abi/services.hpp"

namespace ptxrt::cpu {

bool is_reached(const milestone &point) {
  return !point.valid() || point.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void wait_for(const milestones &points) {
  for (const milestone &point : points) {
    if (point.valid()) {
      point.wait();
    }
  }
}

milestone task_queue::push(milestones after, std::function<void()> work) {
  if (!worker_.joinable()) {
    worker_ = std::jthread([this](const std::stop_token &stop) { serve(stop); });
  }
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back({std::move(after), std::move(work)});
    last_ = tasks_.back().end.get_future();
  }
  changed_.notify_one();
  return last_;
}

void task_queue::serve(const std::stop_token &stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    task next = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    wait_for(next.after);
    next.work();
    // Whoever waited may go on to destroy what the task refers to.
    next.work = nullptr;
    next.end.set_value(services::nanoseconds());
    lock.lock();
  }
}

} // namespace ptxrt::cpu
