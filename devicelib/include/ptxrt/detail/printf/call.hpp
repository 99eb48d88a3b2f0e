// Measures one lane's printf call, and truncates it if it would not fit in a record of its own.
#pragma once

#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/detail/bits.hpp>
#include <ptxrt/detail/printf/arguments.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>

namespace ptxrt::devicelib {

constexpr uint32_t header_words = sizeof(abi::record_header) / 4;

/// The most words that may lie between a general record's header and its site.
PTXRT_DEVICE_INLINE uint32_t max_payload_words(const abi::ring_state &ring) {
  return ring.capacity / 2 / 4 - header_words - 1;
}

struct printf_call {
  const char *format;
  const void *packed;
  uint32_t format_size = 0;
  uint32_t argument_count = 0;
  uint32_t argument_words = 0;
  uint32_t string_words = 0;
  bool is_truncated = false;

  PTXRT_DEVICE_INLINE uint32_t format_words() const {
    return abi::words_for(no_hoist(format_size));
  }
};

enum class format_kind : uint8_t {
  numbers,
  strings,
  extended ///< It has a wide string or an unknown conversion: extended_call.hpp writes it.
};

/// Fills in the sizes that the format alone gives. `room` limits the words of format and arguments.
PTXRT_DEVICE_INLINE format_kind measure_format(printf_call &call, uint32_t room) {
  bool has_string = false;
  while (const char ch = call.format[call.format_size]) {
    if (ch != '%' || call.packed == nullptr) {
      if (call.format_size / 4 + call.argument_words >= room) {
        call.is_truncated = true;
        break;
      }
      ++call.format_size;
      continue;
    }
    const abi::conversion next = abi::parse_conversion(call.format + call.format_size, 0);
    if (next.specifier == 0 || next.value == abi::operand::wide_string) {
      return format_kind::extended;
    }
    if (abi::words_for(call.format_size + next.end) + call.argument_words + next.word_count() >
        room) {
      call.is_truncated = true;
      break;
    }
    call.format_size += next.end;
    call.argument_count += next.argument_count();
    call.argument_words += next.word_count();
    has_string |= next.value >= abi::operand::string;
  }
  return has_string ? format_kind::strings : format_kind::numbers;
}

/// The words that a call's strings take, up to what is left of its record.
PTXRT_DEVICE_INLINE uint32_t measure_strings(const printf_call &call, const abi::ring_state &ring) {
  const auto room = [&] {
    return max_payload_words(ring) - call.format_words() - call.argument_words;
  };
  uint32_t words_left = room();
  uint32_t words = 0;
  const auto on_word = [&](uint32_t) { ++words; };
  const auto on_string = [&](const string_argument &string) {
    uint32_t length = 0;
    while (length / 4 < words_left && string[length] != 0) {
      length = no_hoist(length + 1);
    }
    words_left -= abi::words_for(length);
    words += 2;
  };
  argument_reader reader(call.format, call.packed);
  while (words < call.argument_words && reader.read(on_word, on_string)) {
  }
  return room() - words_left;
}

} // namespace ptxrt::devicelib
