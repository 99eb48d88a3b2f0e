#include "cpu/driver/calling_thread.hpp"

#include <mutex>
#include <set>

namespace ptxrt::cpu {

const char *intern(std::string_view text) noexcept try {
  static std::mutex mutex;
  static auto *const texts = new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return texts->emplace(text).first->c_str();
} catch (const std::exception &) {
  return nullptr;
}

calling_thread &calling_thread::get() {
  static_assert(std::is_trivially_destructible_v<calling_thread>);
  thread_local calling_thread state;
  return state;
}

void calling_thread::push(cu::context handle) {
  require(depth_ < contexts_.size(), cu::result::out_of_memory);
  contexts_[depth_++] = handle;
}

cu::context calling_thread::pop() {
  require(depth_ != 0, cu::result::invalid_context);
  return contexts_[--depth_];
}

void calling_thread::record_failure(const failure &failed) noexcept {
  if (!failed.detail.empty()) {
    status_ = failed.status;
    detail_ = intern(failed.detail);
  } else if (failed.status == status_) {
    detail_ = nullptr;
  }
}

} // namespace ptxrt::cpu
