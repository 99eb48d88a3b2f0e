// The `tail` option: keeps the last calls. It holds them as records, and so comes before the
// pipeline: a call that is dropped is never formatted.
#pragma once

#include "loader/printf/lines/origin.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

namespace ptxrt::loader {

class call_tail {
public:
  struct entry {
    abi::record_header header;
    const std::string *kernel;
    std::string bytes;
    uint32_t dropped = 0; ///< How many of its calls, from the first, are no longer wanted.

    uint32_t calls() const { return std::popcount(header.lanes) - dropped; }
  };

  struct contents {
    std::deque<entry> records;
    uint64_t dropped = 0;
    bool is_short = false; ///< Calls were dropped because of the memory limit.
  };

  call_tail(uint64_t calls, size_t limit) : wanted_(calls), limit_(limit) {}

  void add(const abi::record_header &header, const std::string *kernel, std::string_view bytes) {
    calls_ += kept_.records.emplace_back(entry{header, kernel, std::string(bytes)}).calls();
    size_ += sizeof(entry) + bytes.size();
    while (calls_ > wanted_) {
      drop(std::min<uint64_t>(calls_ - wanted_, kept_.records.front().calls()));
    }
    while (size_ > limit_) {
      kept_.is_short = true;
      drop(kept_.records.front().calls());
    }
  }

  contents take() {
    kept_.is_short &= calls_ < wanted_;
    calls_ = size_ = 0;
    return std::exchange(kept_, {});
  }

private:
  void drop(uint32_t count) {
    entry &oldest = kept_.records.front();
    oldest.dropped += count;
    kept_.dropped += count;
    calls_ -= count;
    if (oldest.calls() == 0) {
      size_ -= sizeof(entry) + oldest.bytes.size();
      kept_.records.pop_front();
    }
  }

  uint64_t wanted_;
  size_t limit_;
  contents kept_;
  uint64_t calls_ = 0;
  size_t size_ = 0;
};

} // namespace ptxrt::loader
