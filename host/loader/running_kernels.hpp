// Tracks which kernels may still be running, because a driver reports that a kernel failed, but not
// which one.
#pragma once

#include "strings.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace ptxrt::loader {

class running_kernels {
public:
  void add(const std::string &kernel) {
    const std::scoped_lock lock(mutex_);
    last_launch_[kernel] = ++count_;
  }

  /// Names what one of ptxrt's own kernels is running, such as "main". Empty once it has ended.
  void set_helper(std::string subject) {
    const std::scoped_lock lock(mutex_);
    helper_ = std::move(subject);
  }

  /// Read this before a sync, and pass it to `remove_up_to` if the sync succeeds.
  uint64_t launch_count() const {
    const std::scoped_lock lock(mutex_);
    return count_;
  }

  void remove_up_to(uint64_t count) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(last_launch_, [&](const auto &entry) { return entry.second <= count; });
  }

  /// The subject of a sentence about a failure, such as "one of the kernels 'a', 'b'".
  std::string describe() const {
    const std::scoped_lock lock(mutex_);
    if (last_launch_.empty() && !helper_.empty()) {
      return helper_;
    }
    std::string names;
    for (const auto &[name, number] : last_launch_) {
      names.append(names.empty() ? "'" : ", '").append(shortened_name(name)).append("'");
    }
    const size_t count = last_launch_.size();
    return (count == 0 ? "a kernel" : count == 1 ? "kernel " : "one of the kernels ") + names;
  }

private:
  mutable std::mutex mutex_;
  std::map<std::string, uint64_t> last_launch_;
  std::string helper_;
  uint64_t count_ = 0;
};

} // namespace ptxrt::loader
