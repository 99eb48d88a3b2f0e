// Writes the record of a group of lanes that print the same format:
//
//   reserve, warp sync, payload, warp sync, the leader's fence, commit word
#pragma once

#include <ptxrt/detail/printf/call.hpp>
#include <ptxrt/detail/printf/ring_writer.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib {

PTXRT_DEVICE_INLINE abi::record_header make_header(const call &self, lane_mask group,
                                                   abi::record_kind kind) {
  uint64_t launch = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(launch));
  return {.lanes = group,
          .format_size = self.format_size,
          .launch = static_cast<uint32_t>(launch),
          .block_x = block_idx(0),
          .block_y = static_cast<uint16_t>(block_idx(1)),
          .block_z = static_cast<uint16_t>(block_idx(2)),
          .block_dim_x = static_cast<uint16_t>(block_dim(0)),
          .block_dim_y = static_cast<uint16_t>(block_dim(1)),
          .words_per_lane = self.argument_words,
          .first_thread = static_cast<uint16_t>(warp_id() * lane_count),
          .kind = kind,
          .flags =
              static_cast<uint8_t>((self.packed == nullptr ? abi::record_has_no_arguments : 0) |
                                   (self.is_cut ? abi::record_format_is_truncated : 0))};
}

/// Four letters of the format, padded with zeros past its end.
PTXRT_DEVICE_INLINE uint32_t format_word(const call &self, uint32_t word) {
  uint32_t letters = 0;
#pragma unroll 1
  for (uint32_t at = min(word * 4 + 4, self.format_size); at > word * 4; --at) {
    letters = letters << 8 | static_cast<uint8_t>(self.format[at - 1]);
  }
  return letters;
}

PTXRT_DEVICE_INLINE void write_format(const call &self, lane_mask group, uint32_t *out) {
#pragma unroll 1
  for (uint32_t word = lane_rank(group); word < self.format_words();
       word = afresh(word + count_bits(group))) {
    out[word] = format_word(self, word);
  }
}

/// Calls `store(index, word)` for the record's words from `next` up to `end`, and advances `next`.
template <class String, class Store>
PTXRT_DEVICE_INLINE abi::string_location write_string(String &string, Store store, uint32_t &next,
                                                      uint32_t end) {
  uint32_t letters = 0;
  for (uint32_t length = 0;; length = afresh(length + 1)) {
    const uint32_t letter = string[length];
    const bool ends = letter == 0 || next == end;
    letters |= letter << (length % 4 * 8);
    if (ends ? length % 4 != 0 : length % 4 == 3) {
      store(next, letters);
      next = afresh(next + 1);
      letters = 0;
    }
    if (ends) {
      return {(next - abi::words_for(length)) * 4,
              length | (letter != 0 ? abi::string_is_truncated : 0) |
                  (string.text == nullptr ? abi::string_is_null : 0)};
    }
  }
}

/// The words before a record's strings.
PTXRT_DEVICE_INLINE uint32_t fixed_words(const call &self, lane_mask group) {
  return header_words + self.format_words() + self.argument_words * count_bits(afresh(group));
}

/// Stays within what was measured, even if another thread changes the format or a string meanwhile.
PTXRT_DEVICE_INLINE void write_arguments(const call &self, lane_mask group, uint32_t *record,
                                         uint32_t end) {
  const uint32_t last = fixed_words(self, group);
  uint32_t next = header_words + self.format_words() + lane_rank(group);
  uint32_t next_string = end - self.string_words;
  const auto put = [&](uint32_t word, bool is_needed = true) {
    if (is_needed && next < last) {
      record[next] = word;
    }
    next += count_bits(afresh(group));
  };
  const auto put_string = [&](const string_argument &string) {
    const auto store = [&](uint32_t at, uint32_t word) { record[at] = word; };
    const abi::string_location place = write_string(string, store, next_string, end);
    put(place.fits_one_word() ? place.one_word() : place.offset);
    put(place.length, !place.fits_one_word());
  };
  argument_walk walk(self.format, self.packed);
  while (next < last && walk.read(put, put_string)) {
  }
}

/// `end` is the word after this lane's strings. The last lane leads, since its `end` is the
/// record's.
PTXRT_DEVICE_INLINE void write_record(const abi::ring_state &ring, call self, lane_mask group,
                                      uint32_t end, const volatile abi::record_kind &kind) {
  const auto leads = [&] { return last_lane(afresh(group)) == lane_id(); };
  // Waiting for room is what takes the most registers.
  const void *const volatile kept_packed = self.packed;
  const volatile uint32_t kept_string_words = self.string_words;
  const uint32_t offset =
      shuffle(group, leads() ? reserve_record(ring, end * 4) : 0, last_lane(group));
  // The leader has seen that the reader is done with this memory; the others must follow it.
  syncwarp(group);
  self.packed = kept_packed;
  self.string_words = kept_string_words;

  uint32_t *record = ring.records + offset / 4;
  const bool is_in_global = is_global(record);
  __builtin_assume(is_in_global);
  if (leads()) {
    *reinterpret_cast<abi::record_header *>(record) = make_header(self, group, kind);
  }
  write_format(self, group, record + header_words);
  write_arguments(self, group, record, end);

  syncwarp(group);
  if (leads()) {
    commit_record(ring, static_cast<uint32_t>(record - ring.records) * 4, afresh(end) * 4);
  }
}

PTXRT_DEVICE_INLINE void wait_turns(lane_mask lanes, lane_mask leaders) {
#pragma unroll 1
  for (; leaders != 0; leaders &= leaders - 1) {
    syncwarp(lanes);
  }
}

} // namespace ptxrt::devicelib
