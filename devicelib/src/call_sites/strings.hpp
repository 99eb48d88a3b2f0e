// Writes the record of a call site by following its steps (<ptxrt/detail/abi/sites.hpp>). This
// serves calls with strings, and those whose words a mask cannot name.
#pragma once

#include "site_record.hpp"

namespace ptxrt::devicelib {

/// The length of each of a call's strings, with the `string_` flags.
using string_lengths = uint32_t[abi::max_site_strings];

using step_list = const in_global<uint64_t> *;

PTXRT_DEVICE_INLINE abi::site_step next_step(step_list &steps) {
  const uint64_t bits = *steps++;
  return __builtin_bit_cast(abi::site_step, bits);
}

/// Reads no byte past the precision, where there need be no terminator.
PTXRT_DEVICE_INLINE uint32_t measure_string(const char *text, uint32_t precision, uint32_t room) {
  if (text == nullptr) {
    return abi::string_is_null;
  }
  const uint32_t limit = min(precision, room + 1);
  uint32_t length = 0;
#pragma unroll 1
  while (length != limit && text[length] != 0) {
    length = no_hoist(length + 1);
  }
  return length > room ? room | abi::string_is_truncated : length;
}

/// Returns the words that the strings take, which is at most `room`.
PTXRT_DEVICE_INLINE uint32_t measure_strings(packed_arguments packed, step_list steps,
                                             uint32_t room, string_lengths &lengths) {
  uint32_t words = 0;
  uint32_t count = 0;
#pragma unroll 1
  for (abi::site_step step; (step = next_step(steps)).kind != abi::step_kind::end;) {
    if (step.kind != abi::step_kind::word) {
      const uint32_t precision = step.kind == abi::step_kind::string_with_star
                                     ? packed.at<uint32_t>(step.precision)
                                     : step.precision;
      const uint32_t length =
          measure_string(packed.at<const char *>(step.offset), precision, (room - words) * 4);
      lengths[count++] = length;
      words += abi::words_for(length & abi::string_length_mask);
    }
  }
  return words;
}

/// Stays within what was measured, even if another thread changes the string meanwhile.
PTXRT_DEVICE_INLINE void copy_string(const char *text, uint32_t length, in_global<uint32_t> *out) {
  const auto byte = [&](uint32_t at) -> uint32_t { return static_cast<uint8_t>(text[at]); };
#pragma unroll 1
  for (auto left = static_cast<int32_t>(length); left > 0; left -= 4, text += 4) {
    uint32_t word = byte(0);
#pragma unroll
    for (int32_t at = 1; at < 4; ++at) {
      word |= left > at ? byte(at) << at * 8 : 0;
    }
    *out++ = word;
  }
}

struct warp_sum {
  uint32_t before; ///< Of the lanes below this one.
  uint32_t total;
};

/// Sums a bit at a time, since short strings have few.
PTXRT_DEVICE_INLINE warp_sum sum_by_bits(lane_mask group, uint32_t value) {
  warp_sum sum = {};
#pragma unroll 1
  for (uint32_t bit = 1; warp_any(group, value >= bit); bit *= 2) {
    const lane_mask lanes = ballot(group, (value & bit) != 0);
    sum.before += lane_rank(lanes) * bit;
    sum.total += count_bits(lanes) * bit;
  }
  return sum;
}

PTXRT_DEVICE_INLINE void write_with_steps(uint32_t site, lane_mask group, packed_arguments packed,
                                          step_list steps, uint32_t rows) {
  const abi::ring_state &ring = attached_ring();
  const auto room_for_strings = [&](lane_mask lanes) {
    return (ring.capacity / 2 - size_of_rows(lanes, rows)) / 4;
  };
  // Every string is read before anything is reserved, so a bad pointer leaves no unfinished record.
  string_lengths lengths;
  const uint32_t words = measure_strings(packed, steps, room_for_strings(1), lengths);
  warp_sum strings = sum_by_bits(group, words);

  // If they do not fit in one record, the lanes write one each, in turn. So no lane waits for room
  // while another lane of its warp holds an earlier reservation.
  volatile lane_mask in_turn = 0;
  if (strings.total > room_for_strings(group)) [[unlikely]] {
    in_turn = group;
    sync_once_per_group(group, group & low_bits(lane_id()));
    group = 1U << lane_id();
    strings = {0, words};
  }

  const uint32_t size = size_of_rows(group, rows) + strings.total * 4;
  const uint32_t offset = open_record(site, group, size);
  const uint32_t row_size = count_bits(group) * 4;
  uint32_t next = start_of_rows(group, offset);
  uint32_t next_string = next + rows * row_size + strings.before * 4;
  next += lane_rank(group) * 4;
  uint32_t count = 0;
#pragma unroll 1
  for (abi::site_step step; (step = next_step(steps)).kind != abi::step_kind::end;
       next += row_size) {
    if (step.kind == abi::step_kind::word) {
      *record_word(next) = packed.at<uint32_t>(step.offset);
      continue;
    }
    const abi::string_location place = {next_string - offset, lengths[count++]};
    *record_word(next) = place.fits_one_word() ? place.one_word() : place.offset;
    next += row_size;
    if (!place.fits_one_word()) [[unlikely]] {
      *record_word(next) = place.length;
    }
    const uint32_t length = place.length & abi::string_length_mask;
    auto *const out = record_word(next_string);
    next_string += abi::words_for(length) * 4;
    copy_string(packed.at<const char *>(step.offset), length, out);
  }
  close_record(group, offset, size);

  if (const lane_mask lanes = in_turn; lanes != 0) [[unlikely]] {
    sync_once_per_group(lanes, lanes & ~low_bits(lane_id()));
  }
}

} // namespace ptxrt::devicelib
