// Imitates NVIDIA's own printf and malloc, for PTX that does not have our runtime. As with NVIDIA's
// driver, output appears only at a sync, and the oldest is lost when the buffer is full.
#pragma once

#include "cpu/exec/address_space.hpp"

#include <deque>
#include <unordered_map>

namespace ptxrt::cpu {

class builtin_printf_and_heap {
public:
  static constexpr uint64_t heap_alignment = 16;

  explicit builtin_printf_and_heap(address_space &memory) : memory_(memory) {}

  size_t printf_limit() const { return printf_limit_; }
  size_t heap_limit() const { return heap_limit_; }
  void set_printf_limit(size_t bytes) { printf_limit_ = bytes; }
  /// Fails after `fix_heap_limit`.
  void set_heap_limit(size_t bytes);
  /// A driver makes its heap when a module that allocates is loaded.
  void fix_heap_limit() { is_heap_fixed_ = true; }

  void print(std::string text);
  /// Writes what was printed to stdout.
  void flush();

  uint64_t allocate(uint64_t size, uint64_t alignment);
  /// Returns false if no block starts there.
  bool release(uint64_t address);

private:
  address_space &memory_;
  std::mutex mutex_;
  std::atomic<size_t> printf_limit_ = size_t{1} << 20;
  size_t printed_bytes_ = 0;
  std::deque<std::string> printed_;
  std::atomic<size_t> heap_limit_ = size_t{8} << 20;
  std::atomic<bool> is_heap_fixed_ = false;
  uint64_t heap_ = 0;
  std::map<uint64_t, uint64_t> free_ranges_;      ///< From start to end.
  std::unordered_map<uint64_t, uint64_t> blocks_; ///< From start to end.
};

} // namespace ptxrt::cpu
