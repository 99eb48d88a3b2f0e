// Sizes one lane's printf call, cut so that it fits in a record of its own.
#pragma once

#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/detail/printf/arguments.hpp>
#include <ptxrt/detail/runtime/bits.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>

namespace ptxrt::devicelib {

constexpr uint32_t header_words = sizeof(abi::record_header) / 4;

/// The most words that may follow a record's header.
PTXRT_DEVICE_INLINE uint32_t room_in(const abi::ring_state &ring) {
  return ring.capacity / 2 / 4 - header_words;
}

struct call {
  const char *format;
  const void *packed;
  uint32_t format_size = 0;
  uint32_t argument_count = 0;
  uint32_t argument_words = 0;
  uint32_t string_words = 0;
  bool is_cut = false;

  PTXRT_DEVICE_INLINE uint32_t format_words() const { return abi::words_for(afresh(format_size)); }
};

enum class format_kind : uint8_t {
  numbers,
  strings,
  extended ///< It has a wide string or an unknown conversion, and is left to extended_call.hpp.
};

/// Reads the format alone.
PTXRT_DEVICE_INLINE format_kind measure_format(call &self, uint32_t room) {
  bool has_string = false;
  while (const char letter = self.format[self.format_size]) {
    if (letter != '%' || self.packed == nullptr) {
      if (self.format_size / 4 + self.argument_words >= room) {
        self.is_cut = true;
        break;
      }
      ++self.format_size;
      continue;
    }
    const abi::conversion next = abi::parse_conversion(self.format + self.format_size, 0);
    if (next.specifier == 0 || next.value == abi::operand::wide_string) {
      return format_kind::extended;
    }
    if (abi::words_for(self.format_size + next.end) + self.argument_words + next.word_count() >
        room) {
      self.is_cut = true;
      break;
    }
    self.format_size += next.end;
    self.argument_count += next.argument_count();
    self.argument_words += next.word_count();
    has_string |= next.value >= abi::operand::string;
  }
  return has_string ? format_kind::strings : format_kind::numbers;
}

/// The words that a call's strings take, up to what is left of its record.
PTXRT_DEVICE_INLINE uint32_t measure_strings(const call &self, const abi::ring_state &ring) {
  const auto room = [&] { return room_in(ring) - self.format_words() - self.argument_words; };
  uint32_t spare = room();
  uint32_t words = 0;
  const auto on_word = [&](uint32_t) { ++words; };
  const auto on_string = [&](const string_argument &string) {
    uint32_t length = 0;
    while (length / 4 < spare && string[length] != 0) {
      length = afresh(length + 1);
    }
    spare -= abi::words_for(length);
    words += 2;
  };
  argument_walk walk(self.format, self.packed);
  while (words < self.argument_words && walk.read(on_word, on_string)) {
  }
  return room() - spare;
}

} // namespace ptxrt::devicelib
