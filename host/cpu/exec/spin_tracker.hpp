// Finds which lanes of a warp spin, and which do useful work.
//
// A lane spins if it keeps testing the same few words, finds them as they were, and makes no atomic
// or volatile change to memory in between.
#pragma once

#include "cpu/abi/thread.hpp"

namespace ptxrt::cpu {

class spin_tracker {
public:
  /// For a new block.
  void reset() {
    polling_ = repeating_ = spinning_ = 0;
    has_changed_ = true;
  }

  /// The lane has read `size` bytes, and branches on them. Only the first 8 are compared. A null
  /// `word` means that it has changed memory.
  void record_poll(uint32_t lane, const std::byte *word, uint32_t size);
  /// Lanes that meet at a collective spin along with any of them that does.
  void record_collective(uint32_t members) {
    spinning_ = (repeating_ & members) != 0 ? spinning_ | members : spinning_ & ~members;
  }

  uint32_t spinning() const { return spinning_; }
  /// Reads the words that these lanes poll, and returns the lanes that will keep spinning.
  uint32_t confirm(uint32_t lanes) const;
  /// Whether a lane has changed memory, or read something new, since the last call.
  bool take_change();

private:
  struct polled_word {
    const std::byte *address;
    uint64_t value;
    uint32_t size;
    bool is_repeated;
  };
  struct lane_polls {
    std::array<polled_word, 4> words; ///< The newest first.
    uint32_t repeats;
  };

  void mark_working(uint32_t lanes);

  uint32_t polling_ = 0; ///< The lanes whose entry in `lanes_` is valid.
  uint32_t repeating_ = 0;
  uint32_t spinning_ = 0;
  bool has_changed_ = true;
  std::array<lane_polls, 32> lanes_ = {};
};

} // namespace ptxrt::cpu
