// Tells the lanes of a warp that spin from those that work.
//
// A lane spins if it keeps testing the same few words, finds them as they were, and makes no atomic
// or volatile change to memory in between.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ptxrt::cpu {

class spin_tracker {
public:
  /// For a new block.
  void reset() {
    polling_ = repeating_ = spinning_ = 0;
    has_news_ = true;
  }

  /// The lane has read `size` bytes, of which 8 count, to decide something. With a null `word`, it
  /// has changed memory.
  void note_poll(uint32_t lane, const std::byte *word, uint32_t size);
  /// Lanes that meet at a collective spin along with any of them that does.
  void note_collective(uint32_t members) {
    spinning_ = (repeating_ & members) != 0 ? spinning_ | members : spinning_ & ~members;
  }

  uint32_t spinning() const { return spinning_; }
  /// Looks at the words of these lanes, and returns those of them that will go on spinning.
  uint32_t confirm(uint32_t lanes) const;
  /// Whether a lane has changed memory, or read something new, since the last call.
  bool take_news();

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

  void start_over(uint32_t lanes);

  uint32_t polling_ = 0; ///< The lanes whose entry in `lanes_` is valid.
  uint32_t repeating_ = 0;
  uint32_t spinning_ = 0;
  bool has_news_ = true;
  std::array<lane_polls, 32> lanes_ = {};
};

} // namespace ptxrt::cpu
