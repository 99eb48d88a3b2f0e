// Buffers weak stores to mapped host memory. The checker cannot see the host's reads, so it exposes
// a missing fence as a GPU may: a store reaches the host at a system fence that covers it, or else
// late and in any order.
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

class host_store_buffer {
public:
  struct store {
    std::byte *host = nullptr;
    access_record by;
    alignas(16) std::array<std::byte, 16> bytes;
  };

  void add(const store &next);

  /// Call it before the device reads or updates these bytes.
  void flush(std::byte *host, size_t size);
  void flush_if(const std::function<bool(const access_record &)> &is_covered);
  /// On a GPU a store reaches the host in the end, even with no fence.
  void flush_expired();
  void flush_all();

private:
  struct word {
    std::array<std::byte, 4> value;
    uint8_t bytes;
  };

  void flush_locked(std::byte *host, size_t size);
  void flush_all_locked();

  std::mutex mutex_;
  std::atomic<bool> is_empty_ = true;
  std::chrono::steady_clock::time_point oldest_;
  std::unordered_map<uintptr_t, word> words_; ///< By host address over four.
  std::vector<std::pair<std::byte *, access_record>> stores_;
};

} // namespace ptxrt::cpu::check
