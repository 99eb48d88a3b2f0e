#pragma once

#include "cpu/check/access_record.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace ptxrt::cpu::check {

/// Weak stores on their way to mapped host memory. The host cannot be watched for races, so it gets
/// them as a GPU may send them: at a system fence that covers them, or else late and in any order.
class late_stores {
public:
  struct store {
    std::byte *host = nullptr;
    record by;
    alignas(16) std::array<std::byte, 16> bytes;
  };

  void add(const store &next);

  /// What the device reads or updates must be there first.
  void deliver(std::byte *host, size_t size);
  void deliver_if(const std::function<bool(const record &)> &is_covered);
  /// A program that waits for the host to see a store, with no fence, does end on a GPU.
  void deliver_overdue();
  void deliver_all();

private:
  struct word {
    std::array<std::byte, 4> value;
    uint8_t bytes;
  };

  void deliver_locked(std::byte *host, size_t size);
  void deliver_all_locked();

  std::mutex mutex_;
  std::atomic<bool> is_empty_ = true;
  std::chrono::steady_clock::time_point oldest_;
  std::unordered_map<uintptr_t, word> words_; ///< By host address over four.
  std::vector<std::pair<std::byte *, record>> stores_;
};

} // namespace ptxrt::cpu::check
