#include "loader/printf/spool.hpp"

#include <utility>

namespace ptxrt::loader {
namespace {

constexpr size_t max_spooled_in_memory = size_t{1} << 20;

size_t footprint_of(std::string_view text) { return sizeof(std::string) + text.size(); }

} // namespace

spool::spool(options &settings) {
  for (uint8_t index = 0; sink *const own : {&settings.output, &settings.diagnostics}) {
    destinations_[index].deliver =
        std::exchange(*own, [this, index](std::string_view text) { push(index, text); });
    ++index;
  }
  thread_ = std::jthread([this](const std::stop_token &stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return delivered_ != pushed_; })) {
      deliver_next(lock);
      changed_.notify_all();
    }
  });
}

spool::~spool() { flush(); }

void spool::push(uint8_t to, std::string_view text) {
  std::unique_lock lock(mutex_);
  for (; !destinations_[to].problem; changed_.wait(lock)) {
    if (file_.empty() && bytes_in_memory_ < max_spooled_in_memory) {
      in_memory_.emplace_back(to, text);
      bytes_in_memory_ += footprint_of(text);
    } else if (!file_.push(to, text)) {
      continue;
    }
    ++pushed_;
    changed_.notify_all();
    return;
  }
}

void spool::deliver_next(std::unique_lock<std::mutex> &lock) {
  std::pair<uint8_t, std::string> next;
  if (!in_memory_.empty()) {
    next = std::move(in_memory_.front());
    in_memory_.pop_front();
    bytes_in_memory_ -= footprint_of(next.second);
  } else {
    try {
      next = file_.pop();
    } catch (...) {
      destinations_[0].problem = std::current_exception();
      delivered_ = pushed_;
      return;
    }
  }
  if (destination &to = destinations_[next.first]; !to.problem) {
    std::exception_ptr problem;
    lock.unlock();
    try {
      to.deliver(next.second);
    } catch (...) {
      problem = std::current_exception();
    }
    lock.lock();
    to.problem = problem;
  }
  ++delivered_;
}

std::exception_ptr spool::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this, goal = pushed_] { return delivered_ >= goal; });
  return destinations_[0].problem ? destinations_[0].problem : destinations_[1].problem;
}

} // namespace ptxrt::loader
