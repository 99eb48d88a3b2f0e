// The printf ring's wire format.
//
//   mapped host memory:  | ring_mailbox | commit words, one per granule | records ... | overhang |
//   device memory:       | ring_counters |
//
// Positions count bytes in 64 bits, and never wrap. A record starts on a granule at
// `position % capacity` and is always contiguous: one that passes the end runs on into the
// overhang. Its commit word gives its size, which is zero until the record is whole. The reader
// resets the word before it advances `consumed`. Commit words lie apart from records, so neither
// stale nor user bytes can pass for one, and the reader can look behind a record that a trap left
// unfinished.
//
// A kernel can store anywhere. Commit words and counters are encoded so that a stray value is
// almost surely an impossible one. So corruption is detected at once, and a slow writer is not
// mistaken for it.
//
//   compiled:  | record_header | padding | arguments | strings | padding |
//   general:   | record_header | format  | arguments | strings | site    |
//
// A compiled record names a call site (sites.hpp), whose format the host knows. A general record
// carries its format. The format and each string are padded to 4 bytes.
//
// One record serves all lanes of a warp that make the same call together. Arguments are 32-bit
// words, low word first, interleaved so that a warp's stores coalesce: word `w` of the lane with
// rank `r` among `n` lanes is at index `w * n + r`. A string takes two words: see
// `string_location`.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stdint.h>

namespace ptxrt::abi {

inline constexpr uint32_t ring_granule = 64;

/// Just short of 2^32, so that code that truncates a position to 32 bits fails in any test,
/// and not only after 4 GiB of output.
inline constexpr uint64_t first_position = (uint64_t{1} << 32) - (32 << 10);

/// A commit word is the record's size XOR this, which is no common integer, float or fill pattern.
inline constexpr uint32_t commit_key = 0xd6c1'93b5;

inline constexpr uint32_t string_is_null = 1U << 31;
inline constexpr uint32_t string_is_truncated = 1U << 30;
inline constexpr uint32_t string_length_mask = string_is_truncated - 1;

/// The two argument words of a string. If both fields fit in the first word, the second is not
/// written, which saves more PCIe traffic than the string's padding costs.
struct string_location {
  uint32_t offset; ///< In bytes, from the record's start.
  uint32_t length; ///< With the `string_` flags.

  static constexpr uint32_t offset_bits = 18;

  PTXRT_HOST_DEVICE constexpr bool fits_one_word() const {
    return (offset >> offset_bits | length >> (32 - offset_bits)) == 0;
  }
  /// An offset is even, so the lowest bit tells the forms apart.
  PTXRT_HOST_DEVICE constexpr uint32_t one_word() const {
    return length << offset_bits | offset | 1;
  }
  PTXRT_HOST_DEVICE static constexpr string_location from_words(uint32_t first, uint32_t second) {
    return (first & 1) == 0
               ? string_location{first, second}
               : string_location{first & ((1U << offset_bits) - 2), first >> offset_bits};
  }
};

/// `error_print` is a print for stderr.
enum class record_kind : uint8_t { print, assertion, error_print };

/// An assertion is a record with this format, and the file, function, expression and line.
inline constexpr const char *assertion_format = "%s%s%s%u";

inline constexpr uint8_t record_has_no_arguments = 1; ///< `packed` was null.
inline constexpr uint8_t record_format_is_truncated = 2;
/// The format has the grammar of extended_format.hpp. The arguments still follow the order of the
/// conversions, so an argument that several conversions take is repeated.
inline constexpr uint8_t record_format_is_extended = 4;
inline constexpr uint8_t record_is_compiled = 32;
/// A general record's last word is its site's number, or zero. Release 0.1 writes no such word.
inline constexpr uint8_t record_ends_with_site = 64;

struct alignas(16) record_header {
  uint32_t lanes;
  uint32_t format_size; ///< In a compiled record, the size of the padding in its place.
  uint32_t launch;      ///< The low half of `%gridid`.
  uint32_t block_x;
  uint16_t block_y;
  uint16_t block_z;
  uint16_t block_dim_x;
  uint16_t block_dim_y;
  union {
    uint32_t words_per_lane;
    uint32_t site; ///< In a compiled record.
  };
  uint16_t first_thread; ///< The index of lane 0 within its block, x fastest.
  record_kind kind;
  uint8_t flags;
};
static_assert(sizeof(record_header) == 32);

// The encoding is additive, so an atomic add works on encoded values. A stray change to an encoded
// value decodes to a position far from the true one.
PTXRT_HOST_DEVICE constexpr uint64_t encode_position(uint64_t position) {
  return position * 0xf1de'83e1'9937'733d;
}
PTXRT_HOST_DEVICE constexpr uint64_t decode_position(uint64_t encoded) {
  return encoded * 0x9e37'79b9'7f4a'7c15;
}
static_assert(decode_position(encode_position(1)) == 1);

/// In device memory, because atomics across PCIe are slow and not portable.
struct ring_counters {
  alignas(128) uint64_t reserved; ///< An encoded position.
  /// A copy of `ring_mailbox::consumed`, encoded and also inverted, so that filling both counters
  /// with one value is detected.
  alignas(128) uint64_t consumed;
};

inline constexpr ring_counters initial_counters = {encode_position(first_position),
                                                   ~encode_position(first_position)};

struct ring_mailbox {
  alignas(128) uint64_t consumed; ///< The reader's position.
  /// Where the first writer that lacks room would start, or zero. After corruption, the reader
  /// resynchronises at this position.
  alignas(128) uint64_t waiting;
  uint32_t counters_are_corrupt; ///< Set by the writer that finds them so.
};

struct ring_state {
  ring_counters *counters;
  ring_mailbox *mailbox;
  uint32_t *commits;
  uint32_t *records;
  uint32_t capacity; ///< In bytes, a power of two. A record takes at most half.
};

PTXRT_HOST_DEVICE constexpr uint32_t words_for(uint32_t bytes) { return (bytes + 3) / 4; }

/// The ring space that a record of `size` bytes takes.
PTXRT_HOST_DEVICE constexpr uint32_t record_stride(uint32_t size) {
  return (size + ring_granule - 1) & ~(ring_granule - 1);
}

} // namespace ptxrt::abi
