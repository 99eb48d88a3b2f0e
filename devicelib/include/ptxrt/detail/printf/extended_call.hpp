// Writes a printf call that has positional arguments or wide strings:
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

  /// Zero at the end. A character that the precision would split is not printed.
  PTXRT_DEVICE_INLINE uint32_t operator[](uint32_t index) {
    if (pending == 0 && text != nullptr && index < precision) {
      const abi::utf8_sequence next = wide ? abi::to_utf8(*reinterpret_cast<const uint32_t *>(text))
                                           : abi::utf8_sequence{static_cast<uint8_t>(*text), 1};
      pending = next.size <= precision - index ? next.bytes : 0;
      text = text + (wide ? 4 : 1);
    }
    const uint32_t ch = pending & 0xff;
    pending = pending >> 8;
    return ch;
  }
};

/// A position in a format, and the conversion that ends there.
struct format_cursor : abi::argument_numbering {
  uint32_t at;
  uint32_t precision;
  abi::operand value;

  PTXRT_DEVICE_INLINE void rewind() volatile {
    at = 0;
    unnumbered = 0;
  }

  /// Moves past the next character or conversion. Returns false at the format's end.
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
  uint32_t room; ///< The most words that may follow the header.
  uint32_t site = 0;
  uint32_t argument_count = 0;
  format_cursor current = {};
  format_cursor search = {};
};

PTXRT_DEVICE_INLINE const uint32_t *find_argument(volatile extended_call &call, uint32_t position) {
  const auto for_each_conversion = [&](auto visit) __attribute__((always_inline)) {
    for (call.search.rewind(); call.search.advance(call.format);) {
      visit(call.search.value, call.search.positions[abi::value_part]);
    }
  };
  const uint32_t offset = abi::argument_offset(position, for_each_conversion);
  return static_cast<const uint32_t *>(call.packed) + offset / 4;
}

PTXRT_DEVICE_INLINE void put_word(volatile extended_call &call, uint32_t word) {
  if (const uint32_t next = call.arguments.next; next < call.arguments.end) {
    call.record[next] = word;
    call.arguments.next = next + 1;
  }
}

/// Copies what one part of the current conversion takes.
PTXRT_DEVICE_INLINE void put_argument(volatile extended_call &call, uint32_t part) {
  const uint32_t *const words = find_argument(call, call.current.positions[part]);
  const abi::operand kind = part == abi::value_part ? call.current.value : abi::operand::word;
  uint32_t first = words[0];
  uint32_t second = kind == abi::operand::word ? 0 : words[1];
  if (part == abi::precision_part) {
    call.current.precision = first;
  }
  if (kind >= abi::operand::string) {
    extended_string string = {reinterpret_cast<const char *>(join_words(second, first)),
                              call.current.precision, kind == abi::operand::wide_string};
    const auto store = [&](uint32_t at, uint32_t word) {
      if (uint32_t *const record = call.record) {
        record[at] = word;
      }
    };
    uint32_t next = call.strings.next;
    const abi::string_location place = write_string(string, store, next, call.strings.end);
    call.strings.next = next;
    first = place.offset;
    second = place.length;
  }
  put_word(call, first);
  if (kind != abi::operand::word) {
    put_word(call, second);
  }
}

/// Sizes the call, and writes its arguments if it has a record.
PTXRT_DEVICE_INLINE void walk_call(volatile extended_call &call) {
  call.header.format_size = 0;
  call.header.words_per_lane = 0;
  for (call.current.rewind(); call.current.advance(call.format);) {
    const uint32_t argument_words = call.header.words_per_lane + call.current.word_count();
    if (abi::words_for(call.current.at) + argument_words > call.room) {
      call.header.flags = call.header.flags | abi::record_format_is_truncated;
      return;
    }
    call.header.format_size = call.current.at;
    call.header.words_per_lane = argument_words;
#pragma unroll 1
    for (uint32_t part = 0; part < abi::part_count; ++part) {
      const uint32_t position = call.current.positions[part];
      if (position > call.argument_count) {
        call.argument_count = position;
      }
      if (position != 0 && call.packed != nullptr) {
        put_argument(call, part);
      }
    }
  }
}

/// Reserves a record for what was measured, and writes its header and its format. The second walk
/// stays within it, even if another thread changes the format or a string meanwhile.
PTXRT_DEVICE_INLINE void start_record(const abi::ring_state &ring, volatile extended_call &call) {
  const uint32_t first_argument = header_words + abi::words_for(call.header.format_size);
  const uint32_t first_string = first_argument + call.header.words_per_lane;
  call.strings.end = min(first_string + call.strings.next, header_words + call.room);
  call.strings.next = first_string;
  call.arguments.next = first_argument;
  call.arguments.end = first_string;

  const uint32_t offset = reserve_record(ring, call.strings.end * 4 + 4);
  uint32_t *const record = ring.records + offset / 4;
  call.record = record;
  record[call.strings.end] = call.site;
  using any_word [[gnu::may_alias]] = uint32_t;
  const printf_call whole = {call.format, nullptr, call.header.format_size};
#pragma unroll 1
  for (uint32_t word = 0; word < call.arguments.next; ++word) {
    record[word] = word < header_words ? reinterpret_cast<volatile any_word *>(&call.header)[word]
                                       : format_word(whole, word - header_words);
  }
}

/// Returns the number of arguments. With a null `packed`, it only counts them.
PTXRT_OUTLINE_API int ptxrt_ring_write_extended(const char *format, const void *packed,
                                                abi::record_kind kind, uint32_t site) {
  const abi::ring_state &ring = ptxrt_state.ring;
  const volatile lane_mask lanes = ballot(active_mask(), packed != nullptr);
  const volatile lane_mask earlier = lanes & low_bits(lane_id());
  abi::record_header header = header_of_callers(1U << lane_id(), kind);
  header.flags = abi::record_format_is_extended | abi::record_ends_with_site;
  volatile extended_call call = {.header = header,
                                 .format = format,
                                 .packed = packed,
                                 .strings = {0, max_payload_words(ring)},
                                 .room = max_payload_words(ring),
                                 .site = site};
  for (;;) {
    walk_call(call);
    if (call.packed == nullptr || call.record != nullptr) {
      break;
    }
    sync_once_per_group(lanes, earlier);
    start_record(ring, call);
  }
  if (call.record != nullptr) {
    commit_record(ring, static_cast<uint32_t>(call.record - ring.records) * 4,
                  call.strings.end * 4 + 4);
    sync_once_per_group(lanes, lanes & ~earlier);
  }
  return static_cast<int>(call.argument_count);
}

} // namespace ptxrt::devicelib
