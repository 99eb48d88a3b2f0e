#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace ptxrt::loader {

/// The kernels that may still be running. A driver says that one failed, and not which.
class launch_log {
public:
  void note(const std::string &kernel) {
    const std::scoped_lock lock(mutex_);
    last_noted_[kernel] = ++count_;
  }

  /// Take this before a sync, and pass it to `forget_up_to` if that succeeds.
  uint64_t mark() const {
    const std::scoped_lock lock(mutex_);
    return count_;
  }

  void forget_up_to(uint64_t mark) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(last_noted_, [&](const auto &entry) { return entry.second <= mark; });
  }

  /// The subject of a sentence about the one that failed.
  std::string suspects() const {
    const std::scoped_lock lock(mutex_);
    std::string names;
    for (const auto &[name, number] : last_noted_) {
      names.append(names.empty() ? "'" : ", '").append(name).append("'");
    }
    const size_t count = last_noted_.size();
    return (count == 0 ? "a kernel" : count == 1 ? "kernel " : "one of the kernels ") + names;
  }

private:
  mutable std::mutex mutex_;
  std::map<std::string, uint64_t> last_noted_;
  uint64_t count_ = 0;
};

} // namespace ptxrt::loader
