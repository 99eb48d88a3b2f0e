#include "loader/printf/ring_reader.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <ranges>
#include <utility>

namespace ptxrt::loader {
namespace {

constexpr size_t commits_offset = 4096;

constexpr size_t records_offset(uint32_t capacity) {
  return commits_offset + capacity / abi::ring_granule * sizeof(uint32_t);
}

} // namespace

ring_reader::ring_reader(uint32_t capacity)
    : capacity_(capacity), memory_(records_offset(capacity) + capacity + capacity / 2),
      view_(view_from(reinterpret_cast<uint64_t>(memory_.data()))) {
  view_.mailbox->consumed = position_;
  std::fill_n(view_.commits, capacity / abi::ring_granule, abi::commit_key);
}

abi::ring_state ring_reader::view_from(uint64_t base) const {
  return {.counters = nullptr,
          .mailbox = reinterpret_cast<abi::ring_mailbox *>(base),
          .commits = reinterpret_cast<uint32_t *>(base + commits_offset),
          .records = reinterpret_cast<uint32_t *>(base + records_offset(capacity_)),
          .capacity = capacity_};
}

uint32_t &ring_reader::commit_word(uint64_t position) const {
  return view_.commits[(position & (capacity_ - 1)) / abi::ring_granule];
}

bool ring_reader::is_record_size(uint32_t size) const {
  return size >= sizeof(abi::record_header) && size <= capacity_ / 2 && size % 4 == 0;
}

std::string_view ring_reader::record_at(uint64_t position, uint32_t size) const {
  return {reinterpret_cast<const char *>(view_.records) + (position & (capacity_ - 1)), size};
}

uint32_t ring_reader::committed_size(record_printer &printer, uint64_t position) {
  const std::atomic_ref word(commit_word(position));
  uint32_t seen = word.load(std::memory_order_acquire);
  const uint32_t size = seen ^ abi::commit_key;
  if (size == 0 || is_record_size(size)) {
    return size;
  }
  desynchronise(printer);
  // A writer may commit here at any moment.
  word.compare_exchange_strong(seen, abi::commit_key, std::memory_order_relaxed);
  return 0;
}

uint64_t ring_reader::last_set_before(uint64_t end) const {
  // Every flush comes here, and nearly all words are unset, so they are skipped in blocks. One that
  // changes meanwhile belongs to a later record, and may be seen or missed.
  static constexpr auto unset = [] {
    std::array<uint32_t, 256> words = {};
    words.fill(abi::commit_key);
    return words;
  }();
  constexpr uint64_t block = unset.size() * abi::ring_granule;
  while (end != position_) {
    if (end % block == 0 && end - position_ >= block &&
        std::memcmp(&commit_word(end - block), unset.data(), sizeof unset) == 0) {
      end -= block;
    } else if (std::atomic_ref(commit_word(end - abi::ring_granule))
                   .load(std::memory_order_relaxed) == abi::commit_key) {
      end -= abi::ring_granule;
    } else {
      break;
    }
  }
  return end;
}

void ring_reader::print_record(record_printer &printer, uint64_t position, uint32_t size) {
  printer.print(std::as_bytes(std::span(record_at(position, size))));
  std::atomic_ref(commit_word(position)).store(abi::commit_key, std::memory_order_relaxed);
  ++records_printed_;
}

void ring_reader::move_to(record_printer &printer, uint64_t position) {
  const std::atomic_ref consumed(view_.mailbox->consumed);
  if (consumed.load(std::memory_order_relaxed) != position_) {
    desynchronise(printer);
  }
  position_ = position;
  consumed.store(position_, std::memory_order_release);
}

bool ring_reader::read_batch(record_printer &printer, uint64_t limit) {
  constexpr uint32_t batch_bytes = 4096;
  std::array<std::string_view, batch_bytes / abi::ring_granule> records;
  size_t count = 0;
  uint64_t end = position_;
  for (limit = std::min(limit, end + batch_bytes); end < limit;) {
    const uint32_t size =
        std::atomic_ref(commit_word(end)).load(std::memory_order_acquire) ^ abi::commit_key;
    if (!is_record_size(size)) {
      break;
    }
    records[count++] = record_at(end, size);
    end += abi::record_stride(size);
  }
  if (count != 0) {
    printer.print_batch({records.data(), count});
    for (uint64_t position = position_;
         const std::string_view each : std::span(records).first(count)) {
      std::atomic_ref(commit_word(position)).store(abi::commit_key, std::memory_order_relaxed);
      position += abi::record_stride(each.size());
    }
    records_printed_ += count;
    move_to(printer, end);
  }
  return count != 0;
}

bool ring_reader::read_committed(record_printer &printer, const std::atomic<int> &waiting) {
  const uint64_t before = records_printed_;
  // A stray store may have changed the word that writers wait on.
  move_to(printer, position_);
  for (const uint64_t lap = position_ + capacity_;
       state_ == state::synchronised && position_ < lap && waiting == 0;) {
    // A word that ends a batch at once may be invalid, or may have been committed just now.
    if (!read_batch(printer, lap) && committed_size(printer, position_) == 0) {
      break;
    }
  }
  if (state_ == state::desynchronised) {
    scan(printer);
  }
  return records_printed_ != before;
}

uint64_t ring_reader::end_of_committed(record_printer &printer) {
  read_mailbox(printer);
  const uint64_t end = last_set_before(position_ + capacity_);
  return end != position_ && committed_size(printer, end - abi::ring_granule) != 0 ? end
                                                                                   : position_;
}

void ring_reader::scan(record_printer &printer) {
  // The kernel may still be running. A thread commits its records in order, so a backward scan
  // never finds a call without the calls before it.
  std::vector<std::pair<uint64_t, uint32_t>> found;
  for (uint64_t end = position_ + capacity_; (end = last_set_before(end)) != position_;) {
    end -= abi::ring_granule;
    if (const uint32_t size = committed_size(printer, end)) {
      found.emplace_back(end, size);
    }
  }
  // Real records never overlap. Printing false ones, made by stray stores, could take very long.
  for (uint64_t free = 0; const auto [start, size] : std::views::reverse(found)) {
    if (start < free) {
      desynchronise(printer);
      std::atomic_ref(commit_word(start)).store(abi::commit_key, std::memory_order_relaxed);
    } else {
      print_record(printer, start, size);
      free = start + size;
    }
  }
}

void ring_reader::read_remaining(record_printer &printer) {
  if (std::exchange(state_, state::closed) != state::closed) {
    read_mailbox(printer);
    scan(printer);
  }
}

void ring_reader::desynchronise(record_printer &printer) {
  state_ = std::max(state_, state::desynchronised);
  if (!std::exchange(is_damaged_, true)) {
    printer.notify("the printf ring was overwritten, so output may be missing; a kernel probably "
                   "wrote out of bounds");
  }
}

uint64_t ring_reader::read_mailbox(record_printer &printer) {
  if (std::atomic_ref(view_.mailbox->counters_are_corrupt).exchange(0, std::memory_order_relaxed) !=
      0) {
    desynchronise(printer);
  }
  const uint64_t start =
      std::atomic_ref(view_.mailbox->waiting).exchange(0, std::memory_order_relaxed);
  // A waiting writer is at most a lap ahead of the position it read, which may itself be damaged.
  if (start == 0 || (start % abi::ring_granule == 0 && start >= abi::first_position &&
                     start <= position_ + uint64_t{capacity_} * 2)) {
    return start;
  }
  desynchronise(printer);
  return 0;
}

void ring_reader::recover(record_printer &printer) {
  const uint64_t waiter = read_mailbox(printer);
  const bool still_waits = std::exchange(earlier_waiter_, waiter) == waiter && waiter != 0;
  const bool is_quiet = std::exchange(earlier_records_, records_printed_) == records_printed_;
  stalls_ = still_waits && is_quiet ? stalls_ + 1 : 0;
  if (state_ != state::closed && stalls_ != 0 && (is_damaged_ || stalls_ > stall_limit())) {
    desynchronise(printer);
    scan(printer);
    move_to(printer, waiter);
    state_ = state::synchronised;
  }
}

} // namespace ptxrt::loader
