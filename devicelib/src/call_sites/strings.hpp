// Writes the record of a call site by following its steps (<ptxrt/detail/abi/sites.hpp>). This
// serves calls with strings, and those whose words a mask cannot name.
#pragma once

#include "site_record.hpp"

namespace ptxrt::devicelib {

/// The length of each of a call's strings, with the `string_` flags.
using string_lengths = uint32_t[abi::max_site_strings];

/// A site's steps. Where a writer is inlined, ptxas knows the counts, and drops needless loops.
struct step_list {
  const in_global<abi::site_step> *steps;
  uint32_t strings;
  uint32_t count;

  /// A string has two.
  PTXRT_DEVICE_INLINE uint32_t rows() const { return count + strings; }
};

/// Reads no byte past the precision, where there need be no terminator.
PTXRT_DEVICE_INLINE uint32_t measure_string(const char *text, uint32_t precision, uint32_t room) {
  if (text == nullptr) {
    return abi::string_is_null;
  }
  const uint32_t limit = min(precision, room + 1);
  const char *end = text;
  if (limit != 0) {
    // LLVM's loop has nine instructions. The limit's low half is enough, and saves a register.
    asm volatile("{ .reg .pred goes_on; .reg .b32 letter;"
                 "$L__measure: .pragma \"nounroll\";"
                 "ld.u8 letter, [%0]; setp.ne.u32 goes_on, letter, 0; @goes_on add.u64 %0, %0, 1;"
                 "cvt.u32.u64 letter, %0; setp.ne.and.u32 goes_on, letter, %1, goes_on;"
                 "@goes_on bra $L__measure; }"
                 : "+l"(end)
                 : "r"(static_cast<uint32_t>(reinterpret_cast<uint64_t>(text)) + limit)
                 : "memory");
  }
  const auto length = static_cast<uint32_t>(end - text);
  return length > room ? room | abi::string_is_truncated : length;
}

/// Returns the words that the strings take, which is at most `room`.
PTXRT_DEVICE_INLINE uint32_t measure_strings(packed_arguments packed, step_list list, uint32_t room,
                                             string_lengths &lengths) {
  uint32_t words = 0;
#pragma unroll 1
  for (uint32_t index = 0; index != list.strings; ++index) {
    const auto &step = list.steps[index];
    const uint32_t precision = step.has_star ? packed.at<uint32_t>(step.precision) : step.precision;
    lengths[index] =
        measure_string(packed.at<const char *>(step.offset), precision, (room - words) * 4);
    words += abi::words_for(lengths[index] & abi::string_length_mask);
  }
  return words;
}

/// Stays within what was measured, even if another thread changes the string meanwhile.
PTXRT_DEVICE_INLINE void copy_string(const char *text, uint32_t length, uint32_t &out) {
#pragma unroll 1
  for (auto left = static_cast<int32_t>(length); left > 0; left -= 4, text += 4, out += 4) {
    // The last letter fills the padding. LLVM would branch around each load.
    uint32_t word = 0;
    asm volatile(
        "{ .reg .pred has; .reg .b32 letter; ld.u8 letter, [%1]; mov.b32 %0, letter;"
        "setp.gt.s32 has, %2, 1; @has ld.u8 letter, [%1+1]; prmt.b32 %0, %0, letter, 0x3240;"
        "setp.gt.s32 has, %2, 2; @has ld.u8 letter, [%1+2]; prmt.b32 %0, %0, letter, 0x3410;"
        "setp.gt.s32 has, %2, 3; @has ld.u8 letter, [%1+3]; prmt.b32 %0, %0, letter, 0x4210; }"
        : "=&r"(word)
        : "l"(text), "r"(left)
        : "memory");
    *record_word(out) = word;
  }
}

struct warp_sum {
  uint32_t before; ///< Of the lanes below this one.
  uint32_t total;
};

/// Sums a bit at a time, since short strings have few.
PTXRT_DEVICE_INLINE warp_sum sum_by_bits(lane_mask group, uint32_t value) {
  warp_sum sum = {};
  uint32_t bit = 1;
#pragma unroll 1
  do {
    const lane_mask lanes = __nvvm_vote_ballot_sync(group, (value & bit) != 0);
    sum.before += lane_rank(lanes) * bit;
    sum.total += count_bits(lanes) * bit;
    bit *= 2;
  } while (__nvvm_vote_any_sync(group, value >= bit));
  return sum;
}

PTXRT_DEVICE_INLINE void write_with_steps(uint32_t site, lane_mask group, packed_arguments packed,
                                          step_list list) {
  const uint32_t rows = list.rows();
  const volatile uint32_t spilled_site = site;
  const abi::ring_state &ring = attached_ring();
  const auto room_for_strings = [&](lane_mask lanes) {
    return (ring.capacity / 2 - size_of_rows(lanes, rows)) / 4;
  };
  // Every string is read before anything is reserved, so a bad pointer leaves no unfinished record.
  string_lengths lengths;
  const uint32_t words = measure_strings(packed, list, room_for_strings(1), lengths);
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

  // The writer's registers add to the kernel's, so what a step does not need waits on the stack.
  const volatile uint32_t size = size_of_rows(group, rows) + strings.total * 4;
  const volatile uint32_t strings_start = (rows * count_bits(group) + strings.before) * 4;
  const volatile lane_mask spilled_group = group;
  const volatile uint32_t offset = open_record(spilled_site, group, size);
  group = spilled_group;
  const uint32_t first_row = start_of_rows(group, offset);
  const volatile uint32_t column = first_row + lane_rank(group) * 4;
  const auto store = [&](uint32_t row, uint32_t word) {
    *record_word(column + row * count_bits(spilled_group) * 4) = word;
  };
  uint32_t next_string = first_row + strings_start;
#pragma unroll 1
  for (uint32_t index = 0; index != list.strings; ++index) {
    const auto &step = list.steps[index];
    const abi::string_location place = {next_string - offset, lengths[index]};
    store(step.row, place.fits_one_word() ? place.one_word() : place.offset);
    if (!place.fits_one_word()) [[unlikely]] {
      store(step.row + 1, place.length);
    }
    copy_string(packed.at<const char *>(step.offset), place.length & abi::string_length_mask,
                next_string);
  }
#pragma unroll 1
  for (uint32_t index = list.strings; index != list.count; ++index) {
    store(list.steps[index].row, packed.at<uint32_t>(list.steps[index].offset));
  }
  close_record(spilled_group, offset, size);

  if (const lane_mask lanes = in_turn; lanes != 0) [[unlikely]] {
    sync_once_per_group(lanes, lanes & ~low_bits(lane_id()));
  }
}

} // namespace ptxrt::devicelib
