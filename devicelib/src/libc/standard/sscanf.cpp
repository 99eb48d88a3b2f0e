// sscanf, on the conversions behind strtol and strtod. newlib's is built on its FILE and its heap.
#include "conversions.h"
#include "store_integer.hpp"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

namespace {

namespace abi = ptxrt::abi;

struct scan_conversion {
  bool is_suppressed;
  size_t width; ///< Zero if it has none.
  abi::length size;
  char specifier;
  const char *set; ///< For `[`: from after the bracket up to `end`, which is past the other one.
  const char *end;
};

/// `format` is what follows the `%`. An unfinished conversion has no specifier.
scan_conversion parse(const char *format) {
  scan_conversion result = {};
  result.is_suppressed = *format == '*';
  uint32_t at = result.is_suppressed ? 1 : 0;
  result.width = abi::detail::take_digits(format, at, 0);
  result.size = abi::detail::take_length(format, at);
  result.specifier = format[at];
  result.end = result.set = format + at + 1;
  if (result.specifier == '[') {
    // A bracket that comes first is a member.
    const char *first = result.set + (*result.set == '^' ? 1 : 0);
    const char *const close = *first == 0 ? nullptr : strchr(first + 1, ']');
    result.specifier = close == nullptr ? '\0' : '[';
    result.end = close == nullptr ? nullptr : close + 1;
  }
  return result;
}

bool is_in_set(const scan_conversion &spec, unsigned char ch) {
  const bool is_inverted = *spec.set == '^';
  const auto *const first =
      reinterpret_cast<const unsigned char *>(spec.set) + (is_inverted ? 1 : 0);
  const auto *const last = reinterpret_cast<const unsigned char *>(spec.end) - 1;
  for (const unsigned char *at = first; at != last; ++at) {
    const bool is_range = *at == '-' && at != first && at + 1 != last && at[-1] <= at[1];
    if (is_range ? at[-1] <= ch && ch <= at[1] : *at == ch) {
      return !is_inverted;
    }
  }
  return is_inverted;
}

// Each of these returns how many characters it read, or zero if they do not match. A null `place`
// takes no value.

size_t scan_text(const scan_conversion &spec, const char *text, void *place) {
  const size_t limit = spec.width != 0 ? spec.width : spec.specifier == 'c' ? 1 : SIZE_MAX;
  const auto matches = [&](char ch) {
    return spec.specifier == 'c' ||
           (spec.specifier == 's' ? isspace(ch) == 0 : is_in_set(spec, ch));
  };
  const auto store = [&](size_t at, unsigned char ch) {
    if (place != nullptr && spec.size == abi::length::wide) {
      static_cast<wchar_t *>(place)[at] = ch;
    } else if (place != nullptr) {
      static_cast<unsigned char *>(place)[at] = ch;
    }
  };
  size_t size = 0;
  for (; size < limit && text[size] != 0 && matches(text[size]); ++size) {
    store(size, text[size]);
  }
  if (size != 0 && spec.specifier != 'c') {
    store(size, 0);
  }
  return size;
}

size_t scan_integer(const scan_conversion &spec, const char *text, void *place) {
  const char letter = spec.specifier;
  const int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'd' || letter == 'u' ? 10 : 16;
  // strtol takes no limit, so it gets a copy of a field that has a width. No 64-bit number needs a
  // longer one.
  char field[64];
  if (spec.width != 0 && spec.width < sizeof field) {
    *stpncpy(field, text, spec.width) = 0;
    text = field;
  }
  const parsed_integer parsed = parse_integer(text, base, letter == 'd' || letter == 'i');
  if (parsed.end != text && place != nullptr) {
    store_integer(place, letter == 'p' ? abi::length::wide : spec.size, parsed.bits);
  }
  return parsed.end - text;
}

size_t scan_float(const scan_conversion &spec, const char *text, void *place) {
  const bool is_double = spec.size == abi::length::wide;
  const parsed_float parsed = parse_float(text, spec.width != 0 ? spec.width : SIZE_MAX, is_double);
  if (parsed.end != text && place != nullptr) {
    memcpy(place, &parsed.bits, is_double ? sizeof(double) : sizeof(float));
  }
  return parsed.end - text;
}

size_t scan(const scan_conversion &spec, const char *text, void *place) {
  const auto is_one_of = [&](const char *letters) {
    return strchr(letters, spec.specifier) != nullptr;
  };
  return is_one_of("cs[")        ? scan_text(spec, text, place)
         : is_one_of("diouxXp")  ? scan_integer(spec, text, place)
         : is_one_of("aAeEfFgG") ? scan_float(spec, text, place)
                                 : 0;
}

const char *skip_spaces(const char *text) {
  while (isspace(*text) != 0) {
    ++text;
  }
  return text;
}

/// Moves past a space, a `%%` or a plain character of the format, and the text that it matches.
bool match_literal(const char *&text, const char *&format) {
  const char wanted = *format;
  format += wanted == '%' ? 2 : 1;
  if (isspace(wanted) != 0 || wanted == '%') {
    text = skip_spaces(text);
  }
  if (*text != wanted) {
    return isspace(wanted) != 0;
  }
  ++text;
  return true;
}

} // namespace

__attribute__((noinline)) int vsscanf(const char *text, const char *format, va_list arguments) {
  const char *rest = text;
  int stored = 0;
  const auto on_failure = [&] { return *rest == 0 && stored == 0 ? EOF : stored; };
  while (*format != 0) {
    if (*format != '%' || format[1] == '%') {
      if (!match_literal(rest, format)) {
        return on_failure();
      }
      continue;
    }
    const scan_conversion spec = parse(format + 1);
    if (spec.specifier == 0) {
      return stored;
    }
    format = spec.end;
    void *const place = spec.is_suppressed ? nullptr : va_arg(arguments, void *);
    if (spec.specifier == 'n') {
      if (place != nullptr) {
        store_integer(place, spec.size, rest - text);
      }
      continue;
    }
    rest = spec.specifier == 'c' || spec.specifier == '[' ? rest : skip_spaces(rest);
    const size_t size = scan(spec, rest, place);
    if (size == 0) {
      return on_failure();
    }
    rest += size;
    stored += place != nullptr ? 1 : 0;
  }
  return stored;
}

int sscanf(const char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int stored = vsscanf(text, format, arguments);
  va_end(arguments);
  return stored;
}
