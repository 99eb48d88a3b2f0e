// Finds committed records in the ring that <ptxrt/detail/abi/ring.hpp> specifies, and hands each to
// a `record_printer`. It makes no driver call.
//
// While the reader is synchronised, it goes from record to record and returns their space to the
// writers. An invalid word in the ring, left by a stray store, desynchronises it. It then cannot
// tell where a record is missing, so it prints whatever is committed anywhere, and returns no
// space. Once a writer has reported twice that it waits, the reader synchronises at that writer's
// position. Damage thus loses only the records that it hit.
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

  /// The ring, which the caller pins for the device.
  const mapping &memory() const { return memory_; }
  /// The ring as it appears when `memory()` lies at `base`. It lacks the counters.
  abi::ring_state view_from(uint64_t base) const;

  /// Prints records in order up to the first that is unfinished, or for one lap, and frees their
  /// space. It stops early once `waiting` is not zero. Returns whether there were any.
  bool read_committed(record_printer &printer, const std::atomic<int> &waiting = 0);

  uint64_t position() const { return position_; }
  bool has_reached(uint64_t position) const {
    return state_ != state::synchronised || position_ >= position;
  }
  /// A position that the reader reaches by printing the last record that is committed now.
  uint64_t end_of_committed(record_printer &printer);

  /// Prints every committed record, even behind unfinished ones, and frees no space. This closes
  /// the ring.
  void read_remaining(record_printer &printer);

  /// Reports damage, once in the ring's life, and stops trusting the position.
  void desynchronise(record_printer &printer);
  /// Unblocks the writers of a damaged ring, if they have waited since the last call and no record
  /// has arrived. Call it once a period, which is far longer than most records take to write.
  void recover(record_printer &printer);
  static constexpr std::chrono::milliseconds period{100};
  /// Very rarely, a stray store makes a commit word that looks valid. So a record that blocks
  /// others for this many periods counts as damage: 10 s, plus 3 µs for each byte of the largest
  /// record.
  uint32_t stall_limit() const { return 100 + (capacity_ >> 16); }

private:
  enum class state : uint8_t { synchronised, desynchronised, closed };

  uint32_t &commit_word(uint64_t position) const;
  bool is_record_size(uint32_t size) const;
  std::string_view record_at(uint64_t position, uint32_t size) const;
  /// Prints the next few records that start before `limit`, and frees their space together. Returns
  /// whether there were any.
  bool read_batch(record_printer &printer, uint64_t limit);
  /// Zero if no record is committed there. An invalid word is reset, and gives zero too.
  uint32_t committed_size(record_printer &printer, uint64_t position);
  /// The end of the last granule before `end` whose commit word is set, or else the position.
  uint64_t last_set_before(uint64_t end) const;
  void print_record(record_printer &printer, uint64_t position, uint32_t size);
  void scan(record_printer &printer);
  /// Publishes the position, and looks for damage in the word that it replaces.
  void move_to(record_printer &printer, uint64_t position);
  /// Reads and clears the mailbox. Returns the position at which a writer waits, or zero.
  uint64_t read_mailbox(record_printer &printer);

  uint32_t capacity_;
  mapping memory_;
  abi::ring_state view_;
  uint64_t position_ = abi::first_position;
  state state_ = state::synchronised;
  bool is_damaged_ = false;
  uint64_t records_printed_ = 0;
  /// What the last `recover` saw.
  uint64_t earlier_waiter_ = 0;
  uint64_t earlier_records_ = 0;
  uint32_t stalls_ = 0;
};

} // namespace ptxrt::loader
