// Logs a call that has positional arguments or wide strings:
//
//   measure  ->  for each lane in turn: reserve, payload, commit word, warp sync
//
// Each conversion gets its own copy of what it takes, so the host need know nothing of positions.
//
// Such calls are rare, but every kernel that prints has this code and its registers. So each lane
// writes a record of its own, one walk both measures and writes, and the state lies on the stack.
#pragma once

#include <ptxrt/detail/abi/extended_format.hpp>
#include <ptxrt/detail/abi/utf8.hpp>
#include <ptxrt/detail/printf/record.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/state.hpp>

namespace ptxrt::devicelib {

/// The bytes that a `%s` or `%ls` argument prints. They must be read once each, in order.
struct extended_string {
  const char *volatile text; ///< The next character.
  volatile uint32_t precision;
  volatile bool wide;
  volatile uint32_t pending = 0; ///< The rest of a UTF-8 sequence.

  /// Zero at the end, which comes before a character that the precision would split.
  PTXRT_DEVICE_INLINE uint32_t operator[](uint32_t index) {
    if (pending == 0 && text != nullptr && index < precision) {
      const abi::utf8_sequence next = wide ? abi::to_utf8(*reinterpret_cast<const uint32_t *>(text))
                                           : abi::utf8_sequence{static_cast<uint8_t>(*text), 1};
      pending = next.size <= precision - index ? next.bytes : 0;
      text = text + (wide ? 4 : 1);
    }
    const uint32_t letter = pending & 0xff;
    pending = pending >> 8;
    return letter;
  }
};

/// A place in a format, and the conversion before it.
struct format_cursor : abi::argument_numbering {
  uint32_t at;
  uint32_t precision;
  abi::operand value;

  PTXRT_DEVICE_INLINE void rewind() volatile {
    at = 0;
    unnumbered = 0;
  }

  /// Moves past the next letter or conversion. Returns false at the format's end.
  PTXRT_DEVICE_INLINE bool advance(const char *format) volatile {
    const char *const rest = format + at;
    if (*rest == 0) {
      return false;
    }
    abi::conversion next = {.end = 1};
    for (volatile uint32_t &position : positions) {
      position = 0;
    }
    if (*rest == '%') {
      next = abi::parse_extended_conversion(rest, 0, *this);
    }
    at = at + next.end;
    precision = static_cast<uint32_t>(next.precision);
    value = next.value;
    return true;
  }

  PTXRT_DEVICE_INLINE uint32_t word_count() const volatile {
    const abi::conversion without_stars = {.value = value};
    return without_stars.word_count() + (positions[abi::width_part] != 0 ? 1 : 0) +
           (positions[abi::precision_part] != 0 ? 1 : 0);
  }
};

/// Words of a record, of which those from `next` on are free.
struct record_span {
  uint32_t next;
  uint32_t end;
};

struct extended_call {
  abi::record_header header = {};
  const char *format;
  const void *packed = nullptr; ///< If it is null, no argument is read.
  uint32_t *record = nullptr;   ///< If it is null, nothing is written.
  record_span arguments = {};
  record_span strings = {};
  uint32_t room; ///< For the format and the arguments.
  uint32_t argument_count = 0;
  format_cursor current = {};
  format_cursor search = {};
};

PTXRT_DEVICE_INLINE const uint32_t *find_argument(volatile extended_call &self, uint32_t position) {
  const auto for_each_conversion = [&](auto visit) __attribute__((always_inline)) {
    for (self.search.rewind(); self.search.advance(self.format);) {
      visit(self.search.value, self.search.positions[abi::value_part]);
    }
  };
  const uint32_t offset = abi::argument_offset(position, for_each_conversion);
  return static_cast<const uint32_t *>(self.packed) + offset / 4;
}

PTXRT_DEVICE_INLINE void put_word(volatile extended_call &self, uint32_t word) {
  if (const uint32_t next = self.arguments.next; next < self.arguments.end) {
    self.record[next] = word;
    self.arguments.next = next + 1;
  }
}

/// Copies what one part of the current conversion takes.
PTXRT_DEVICE_INLINE void put_argument(volatile extended_call &self, uint32_t part) {
  const uint32_t *const words = find_argument(self, self.current.positions[part]);
  const abi::operand kind = part == abi::value_part ? self.current.value : abi::operand::word;
  uint32_t first = words[0];
  uint32_t second = kind == abi::operand::word ? 0 : words[1];
  if (part == abi::precision_part) {
    self.current.precision = first;
  }
  if (kind >= abi::operand::string) {
    extended_string string = {reinterpret_cast<const char *>(join_words(second, first)),
                              self.current.precision, kind == abi::operand::wide_string};
    const auto store = [&](uint32_t at, uint32_t word) {
      if (uint32_t *const record = self.record) {
        record[at] = word;
      }
    };
    uint32_t next = self.strings.next;
    const abi::string_location place = write_string(string, store, next, self.strings.end);
    self.strings.next = next;
    first = place.offset;
    second = place.length;
  }
  put_word(self, first);
  if (kind != abi::operand::word) {
    put_word(self, second);
  }
}

/// Sizes the call, and writes its arguments if it has a record.
PTXRT_DEVICE_INLINE void walk_call(volatile extended_call &self) {
  self.header.format_size = 0;
  self.header.words_per_lane = 0;
  for (self.current.rewind(); self.current.advance(self.format);) {
    const uint32_t argument_words = self.header.words_per_lane + self.current.word_count();
    if (abi::words_for(self.current.at) + argument_words > self.room) {
      self.header.flags = abi::record_format_is_extended | abi::record_format_is_truncated;
      return;
    }
    self.header.format_size = self.current.at;
    self.header.words_per_lane = argument_words;
#pragma unroll 1
    for (uint32_t part = 0; part < abi::part_count; ++part) {
      const uint32_t position = self.current.positions[part];
      if (position > self.argument_count) {
        self.argument_count = position;
      }
      if (position != 0 && self.packed != nullptr) {
        put_argument(self, part);
      }
    }
  }
}

/// Reserves a record for what was measured, and writes its header and its format. The second walk
/// stays within it, even if another thread changes the format or a string meanwhile.
PTXRT_DEVICE_INLINE void start_record(const abi::ring_state &ring, volatile extended_call &self) {
  const uint32_t first_argument = header_words + abi::words_for(self.header.format_size);
  const uint32_t first_string = first_argument + self.header.words_per_lane;
  self.strings.end = min(first_string + self.strings.next, header_words + self.room);
  self.strings.next = first_string;
  self.arguments.next = first_argument;
  self.arguments.end = first_string;

  const uint32_t offset = reserve_record(ring, self.strings.end * 4);
  uint32_t *const record = ring.records + offset / 4;
  self.record = record;
  using any_word [[gnu::may_alias]] = uint32_t;
  const call whole = {self.format, nullptr, self.header.format_size};
#pragma unroll 1
  for (uint32_t word = 0; word < self.arguments.next; ++word) {
    record[word] = word < header_words ? reinterpret_cast<volatile any_word *>(&self.header)[word]
                                       : format_word(whole, word - header_words);
  }
}

/// Returns the number of arguments. With a null `packed`, it only counts them.
PTXRT_OUTLINE_API int ptxrt_ring_write_extended(const char *format, const void *packed) {
  const abi::ring_state &ring = ptxrt_state.ring;
  const volatile lane_mask lanes = ballot(active_mask(), packed != nullptr);
  const volatile lane_mask earlier = lanes & low_bits(lane_id());
  abi::record_header header = make_header({}, 1U << lane_id(), abi::record_kind::print);
  header.flags = abi::record_format_is_extended;
  volatile extended_call self = {.header = header,
                                 .format = format,
                                 .packed = packed,
                                 .strings = {0, room_in(ring)},
                                 .room = room_in(ring)};
  for (;;) {
    walk_call(self);
    if (self.packed == nullptr || self.record != nullptr) {
      break;
    }
    wait_turns(lanes, earlier);
    start_record(ring, self);
  }
  if (self.record != nullptr) {
    commit_record(ring, static_cast<uint32_t>(self.record - ring.records) * 4,
                  self.strings.end * 4);
    wait_turns(lanes, lanes & ~earlier);
  }
  return static_cast<int>(self.argument_count);
}

} // namespace ptxrt::devicelib
