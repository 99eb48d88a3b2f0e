#include "cpu/check/host_store_buffer.hpp"

#include "cpu/check/access_history.hpp"

namespace ptxrt::cpu::check {
namespace {

using namespace std::chrono_literals;

constexpr auto max_delay = 250ms;
/// Bounded, because every system fence scans all buffered stores.
constexpr size_t max_stores = 4096;

} // namespace

void host_store_buffer::add(const store &next) {
  const std::scoped_lock lock(mutex_);
  if (stores_.size() == max_stores) {
    flush_all_locked();
  }
  if (is_empty_.exchange(false)) {
    oldest_ = std::chrono::steady_clock::now();
  }
  const std::byte *from = next.bytes.data();
  for_each_word(reinterpret_cast<uintptr_t>(next.host), next.by.access.size,
                [&](uintptr_t index, uint8_t bytes) {
                  word &held = words_[index];
                  held.bytes |= bytes;
                  std::copy_n(from, std::popcount(bytes), &held.value[std::countr_zero(bytes)]);
                  from += std::popcount(bytes);
                });
  stores_.emplace_back(next.host, next.by);
}

void host_store_buffer::flush_locked(std::byte *host, size_t size) {
  for_each_word(reinterpret_cast<uintptr_t>(host), size, [&](uintptr_t index, uint8_t) {
    if (const auto held = words_.extract(index)) {
      for (size_t at = 0; at < 4; ++at) {
        if ((held.mapped().bytes >> at & 1) != 0) {
          reinterpret_cast<std::byte *>(index * 4)[at] = held.mapped().value[at];
        }
      }
    }
  });
}

void host_store_buffer::flush_all_locked() {
  for (; !stores_.empty(); stores_.pop_back()) {
    flush_locked(stores_.back().first, stores_.back().second.access.size);
  }
  is_empty_ = true;
}

void host_store_buffer::flush(std::byte *host, size_t size) {
  if (!is_empty_) {
    const std::scoped_lock lock(mutex_);
    flush_locked(host, size);
  }
}

void host_store_buffer::flush_if(const std::function<bool(const access_record &)> &is_covered) {
  if (is_empty_) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(stores_, [&](const auto &each) {
    if (!is_covered(each.second)) {
      return false;
    }
    flush_locked(each.first, each.second.access.size);
    return true;
  });
  is_empty_ = stores_.empty();
}

void host_store_buffer::flush_expired() {
  if (!is_empty_) {
    const std::scoped_lock lock(mutex_);
    if (std::chrono::steady_clock::now() - oldest_ > max_delay) {
      flush_all_locked();
    }
  }
}

void host_store_buffer::flush_all() {
  const std::scoped_lock lock(mutex_);
  flush_all_locked();
}

} // namespace ptxrt::cpu::check
