#include "cpu/exec/builtin_printf_and_heap.hpp"

#include "blocking_write.hpp"
#include "cpu/abi/limits.hpp"
#include "cpu/exec/failure.hpp"
#include "format/text_buffer.hpp"

#include <cstdio>

namespace ptxrt::cpu {

void builtin_printf_and_heap::set_heap_limit(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  require(!is_heap_fixed_);
  require(bytes <= limits::memory, cu::result::out_of_memory);
  heap_limit_ = bytes;
}

void builtin_printf_and_heap::print(std::string text) {
  const std::scoped_lock lock(mutex_);
  printed_bytes_ += text.size();
  if (!text.empty()) {
    printed_.push_back(std::move(text));
  }
  for (; printed_bytes_ > printf_limit_; printed_.pop_front()) {
    printed_bytes_ -= printed_.front().size();
  }
}

void builtin_printf_and_heap::flush() {
  const std::scoped_lock lock(mutex_);
  format::text_buffer out([](std::string_view text) { write_blocking(stdout, text); });
  for (; !printed_.empty(); printed_.pop_front()) {
    out.append(printed_.front());
    out.flush_if_full();
  }
  out.flush();
  printed_bytes_ = 0;
}

uint64_t builtin_printf_and_heap::allocate(uint64_t size, uint64_t alignment) {
  const std::scoped_lock lock(mutex_);
  if (size > heap_limit_ || !std::has_single_bit(alignment) || alignment > heap_limit_) {
    return 0;
  }
  if (heap_ == 0) {
    try {
      heap_ = memory_.allocate(heap_limit_, allocation_kind::heap);
    } catch (const failure &) {
      return 0;
    }
    free_ranges_[heap_] = heap_ + heap_limit_;
  }
  for (const auto [start, end] : free_ranges_) {
    const uint64_t first = ptx::align_up(start, alignment);
    const uint64_t last = first + ptx::align_up(std::max<uint64_t>(size, 1), heap_alignment);
    if (last <= end) {
      free_ranges_.erase(start);
      for (const auto &rest : {std::pair(start, first), std::pair(last, end)}) {
        if (rest.first != rest.second) {
          free_ranges_.insert(rest);
        }
      }
      blocks_[first] = last;
      return first;
    }
  }
  return 0;
}

bool builtin_printf_and_heap::release(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(address);
  if (block.empty()) {
    return false;
  }
  const auto above = free_ranges_.extract(block.mapped());
  const uint64_t end = above.empty() ? block.mapped() : above.mapped();
  const auto next = free_ranges_.lower_bound(address);
  const bool joins_below = next != free_ranges_.begin() && std::prev(next)->second == address;
  free_ranges_[joins_below ? std::prev(next)->first : address] = end;
  return true;
}

} // namespace ptxrt::cpu
