// Writes the record of a group of lanes that print the same format:
//
//   reserve, warp sync, payload, warp sync, the leader's fence, commit word
#pragma once

#include <ptxrt/detail/printf/call.hpp>
#include <ptxrt/detail/printf/ring_writer.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>
#include <ptxrt/warp.hpp>

namespace ptxrt::devicelib {

/// A header that says only who calls.
PTXRT_DEVICE_INLINE abi::record_header header_of_callers(lane_mask group, abi::record_kind kind) {
  uint64_t launch = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(launch));
  return {.lanes = group,
          .format_size = 0,
          .launch = static_cast<uint32_t>(launch),
          .block_x = block_idx(0),
          .block_y = static_cast<uint16_t>(block_idx(1)),
          .block_z = static_cast<uint16_t>(block_idx(2)),
          .block_dim_x = static_cast<uint16_t>(block_dim(0)),
          .block_dim_y = static_cast<uint16_t>(block_dim(1)),
          .words_per_lane = 0,
          .first_thread = static_cast<uint16_t>(warp_id() * lane_count),
          .kind = kind,
          .flags = 0};
}

PTXRT_DEVICE_INLINE abi::record_header make_header(const printf_call &call, lane_mask group,
                                                   abi::record_kind kind) {
  abi::record_header header = header_of_callers(group, kind);
  header.format_size = call.format_size;
  header.words_per_lane = call.argument_words;
  header.flags = abi::record_ends_with_site |
                 (call.packed == nullptr ? abi::record_has_no_arguments : 0) |
                 (call.is_truncated ? abi::record_format_is_truncated : 0);
  return header;
}

/// Four characters of the format, padded with zeros past its end.
PTXRT_DEVICE_INLINE uint32_t format_word(const printf_call &call, uint32_t word) {
  uint32_t chars = 0;
#pragma unroll 1
  for (uint32_t at = min(word * 4 + 4, call.format_size); at > word * 4; --at) {
    chars = chars << 8 | static_cast<uint8_t>(call.format[at - 1]);
  }
  return chars;
}

PTXRT_DEVICE_INLINE void write_format(const printf_call &call, lane_mask group, uint32_t *out) {
#pragma unroll 1
  for (uint32_t word = lane_rank(group); word < call.format_words();
       word = no_hoist(word + count_bits(group))) {
    out[word] = format_word(call, word);
  }
}

/// Copies a string to the record's words from `next` on, through `store(index, word)`, and advances
/// `next`. The string is truncated at `end`.
template <class String, class Store>
PTXRT_DEVICE_INLINE abi::string_location write_string(String &string, Store store, uint32_t &next,
                                                      uint32_t end) {
  uint32_t chars = 0;
  for (uint32_t length = 0;; length = no_hoist(length + 1)) {
    const uint32_t ch = string[length];
    const bool ends = ch == 0 || next == end;
    chars |= ch << (length % 4 * 8);
    if (ends ? length % 4 != 0 : length % 4 == 3) {
      store(next, chars);
      next = no_hoist(next + 1);
      chars = 0;
    }
    if (ends) {
      return {(next - abi::words_for(length)) * 4,
              length | (ch != 0 ? abi::string_is_truncated : 0) |
                  (string.text == nullptr ? abi::string_is_null : 0)};
    }
  }
}

/// The words before a record's strings.
PTXRT_DEVICE_INLINE uint32_t fixed_words(const printf_call &call, lane_mask group) {
  return header_words + call.format_words() + call.argument_words * count_bits(no_hoist(group));
}

/// Stays within what was measured, even if another thread changes the format or a string meanwhile.
PTXRT_DEVICE_INLINE void write_arguments(const printf_call &call, lane_mask group, uint32_t *record,
                                         uint32_t end) {
  const uint32_t last = fixed_words(call, group);
  uint32_t next = header_words + call.format_words() + lane_rank(group);
  uint32_t next_string = end - call.string_words;
  const auto put = [&](uint32_t word, bool is_needed = true) {
    if (is_needed && next < last) {
      record[next] = word;
    }
    next += count_bits(no_hoist(group));
  };
  const auto put_string = [&](const string_argument &string) {
    const auto store = [&](uint32_t at, uint32_t word) { record[at] = word; };
    const abi::string_location place = write_string(string, store, next_string, end);
    put(place.fits_one_word() ? place.one_word() : place.offset);
    put(place.length, !place.fits_one_word());
  };
  argument_reader reader(call.format, call.packed);
  while (next < last && reader.read(put, put_string)) {
  }
}

/// `end` is the index of the word after this lane's strings. The last lane is the leader, since its
/// `end` is where the site goes.
PTXRT_DEVICE_INLINE void write_record(const abi::ring_state &ring, printf_call call,
                                      lane_mask group, uint32_t end,
                                      const volatile abi::record_kind &kind,
                                      const volatile uint32_t &site) {
  const auto is_leader = [&] { return last_lane(no_hoist(group)) == lane_id(); };
  // Waiting for room takes the most registers, so these two are spilled to the stack meanwhile.
  const void *const volatile spilled_packed = call.packed;
  const volatile uint32_t spilled_string_words = call.string_words;
  const uint32_t offset =
      shuffle(group, is_leader() ? reserve_record(ring, end * 4 + 4) : 0, last_lane(group));
  // Only the leader has seen that the reader left this memory, so order the others after it.
  syncwarp(group);
  call.packed = spilled_packed;
  call.string_words = spilled_string_words;

  uint32_t *record = ring.records + offset / 4;
  const bool is_in_global = is_global(record);
  __builtin_assume(is_in_global);
  if (is_leader()) {
    *reinterpret_cast<abi::record_header *>(record) = make_header(call, group, kind);
    record[end] = site;
  }
  write_format(call, group, record + header_words);
  write_arguments(call, group, record, end);

  syncwarp(group);
  if (is_leader()) {
    commit_record(ring, static_cast<uint32_t>(record - ring.records) * 4, no_hoist(end) * 4 + 4);
  }
}

/// Groups write their records one after another, and all `lanes` sync after each record. This takes
/// part in the syncs of the groups that `first_lanes` names.
PTXRT_DEVICE_INLINE void sync_once_per_group(lane_mask lanes, lane_mask first_lanes) {
#pragma unroll 1
  for (; first_lanes != 0; first_lanes &= first_lanes - 1) {
    syncwarp(lanes);
  }
}

} // namespace ptxrt::devicelib
