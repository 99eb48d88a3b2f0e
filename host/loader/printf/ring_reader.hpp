// The host's half of the ring that <ptxrt/detail/abi/ring.hpp> specifies. It makes no driver call.
//
//   in step ──an impossible word──> lost ──a writer says twice that it waits──> in step, at that
//   writer
//
// In step, the reader follows record to record and gives room back. Once it is lost it cannot tell
// where a record is missing, so it prints whatever is committed anywhere, and gives no room back.
// Damage thus costs only the records that it hit.
#pragma once

#include "loader/printf/record_printer.hpp"
#include "mapping.hpp"

#include <atomic>
#include <chrono>

namespace ptxrt::loader {

class ring_reader {
public:
  /// `capacity` is a power of two.
  explicit ring_reader(uint32_t capacity);

  /// What the device must be able to reach.
  const mapping &memory() const { return memory_; }
  /// The ring as it appears when `memory()` lies at `base`. It lacks the counters.
  abi::ring_state view_from(uint64_t base) const;

  /// Prints records in order up to the first that is unfinished, or for one lap, and gives their
  /// room back. It stops early once `waiting` is not zero. Returns whether there were any.
  bool read_committed(record_printer &printer, const std::atomic<int> &waiting = 0);

  uint64_t position() const { return position_; }
  bool has_reached(uint64_t position) const {
    return state_ != state::in_step || position_ >= position;
  }
  /// A position that the reader reaches by printing the last record that is committed now.
  uint64_t end_of_committed(record_printer &printer);

  /// Prints every committed record, also behind unfinished ones, and gives no room back. Nothing
  /// more can be read after this.
  void salvage(record_printer &printer);

  /// Reports damage, once in the ring's life, and stops trusting the position.
  void lose_place(record_printer &printer);
  /// Frees the writers of a damaged ring, if they have waited since the last call and nothing has
  /// come. Call it once in each period, which is far longer than most records take to write.
  void recover(record_printer &printer);
  static constexpr std::chrono::milliseconds period{100};
  /// Very rarely, a stray store makes a commit word that looks right. So a record that keeps others
  /// waiting for this many periods counts as damage: 10 s, and 3 µs for each byte that it may have.
  uint32_t patience() const { return 100 + (capacity_ >> 16); }

private:
  enum class state : uint8_t { in_step, lost, salvaged };

  uint32_t &commit_word(uint64_t position) const;
  /// Zero if no record is committed there. An impossible word is reset, and gives zero too.
  uint32_t committed_size(record_printer &printer, uint64_t position);
  /// The end of the last granule before `end` whose commit word is set, or else the position.
  uint64_t last_set_before(uint64_t end) const;
  void take(record_printer &printer, uint64_t position, uint32_t size);
  void sweep(record_printer &printer);
  /// Publishes the position, and looks for damage in the word that it replaces.
  void move_to(record_printer &printer, uint64_t position);
  /// Takes what writers have left there. Returns where one waits, or zero.
  uint64_t read_mailbox(record_printer &printer);

  uint32_t capacity_;
  mapping memory_;
  abi::ring_state view_;
  uint64_t position_ = abi::first_position;
  state state_ = state::in_step;
  bool is_damaged_ = false;
  uint64_t records_taken_ = 0;
  /// What the last `recover` saw.
  uint64_t earlier_waiter_ = 0;
  uint64_t earlier_records_ = 0;
  uint32_t stalls_ = 0;
};

} // namespace ptxrt::loader
