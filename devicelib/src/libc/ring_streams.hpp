// The C library's streams on the printf ring. They write the same records as printf.
#pragma once

#include "streams.h"

#include <ptxrt/detail/printf/printf.hpp>

namespace ptxrt::devicelib {

/// Writes the record of a `%s` whose string has zero bytes in it, and may be no longer than fits.
PTXRT_OUTLINE_API void ptxrt_ring_write_bytes(const char *bytes, uint32_t size,
                                              abi::record_kind kind) {
  const abi::ring_state &ring = attached_ring();
  const lane_mask active = active_mask();
  const bool prints = passes_filter();
  const lane_mask lanes = ballot(active, prints);
  if (!prints) {
    return;
  }
  const printf_call call = {.format = "%s", .packed = bytes, .format_size = 2, .argument_words = 2};
  const printf_call text = {.format = bytes, .packed = nullptr, .format_size = size};
  constexpr uint32_t first_text_word = header_words + 3;
  const uint32_t end = first_text_word + text.format_words();

  const lane_mask earlier = lanes & low_bits(lane_id());
  sync_once_per_group(lanes, earlier);
  const uint32_t offset = reserve_record(ring, end * 4 + 4);
  uint32_t *const record = ring.records + offset / 4;
  *reinterpret_cast<abi::record_header *>(record) = make_header(call, 1U << lane_id(), kind);
  record[header_words] = '%' | 's' << 8;
  record[header_words + 1] = first_text_word * 4;
  record[header_words + 2] = size;
  write_format(text, 1U << lane_id(), record + first_text_word);
  record[end] = 0; // It has no site.
  commit_record(ring, offset, end * 4 + 4);
  sync_once_per_group(lanes, lanes & ~earlier);
}

} // namespace ptxrt::devicelib

PTXRT_INLINE_API void __ptxrt_vprintf_error(const char *format, const void *packed) {
  using namespace ptxrt::devicelib;
  ptxrt_ring_write(format, packed, call_mode::error_print, 0);
}

PTXRT_OUTLINE_API void __ptxrt_write(const void *bytes, size_t size, bool is_error,
                                     bool ends_line) {
  using namespace ptxrt::devicelib;
  using enum ptxrt::abi::record_kind;
  // The rest of a record is for the format and the arguments.
  const uint32_t room = (max_payload_words(attached_ring()) - 8) * 4;
  const auto *rest = static_cast<const char *>(bytes);
  do {
    const struct {
      uint32_t size;
      const char *text;
    } piece = {static_cast<uint32_t>(size < room ? size : room), rest};
    rest += piece.size;
    size -= piece.size;
    bool has_zero = false;
    for (uint32_t at = 0; at < piece.size; ++at) {
      has_zero = has_zero || piece.text[at] == 0;
    }
    // Text goes the way of printf, where a warp's calls share one record.
    const char *const format = ends_line && size == 0 ? "%.*s\n" : "%.*s";
    if (has_zero) {
      ptxrt_ring_write_bytes(piece.text, piece.size, is_error ? error_print : print);
    } else if (is_error) {
      __ptxrt_vprintf_error(format, &piece);
    } else {
      ptxrt_vprintf(format, &piece);
    }
  } while (size != 0);
}
