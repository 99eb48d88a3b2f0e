// Prints one conversion as glibc does in the C locale. Any `*` in `spec` is already resolved.
#pragma once

#include "format/text_buffer.hpp"

#include <ptxrt/detail/abi/format.hpp>

namespace ptxrt::format {

/// Widens the field in [start, end) to `spec.width`, in place, and returns its new end. Zeros go in
/// at `digits`, or spaces at one side if that is null.
char *pad(const abi::conversion &spec, char *start, char *digits, char *end);

void print_text(text_buffer &out, const abi::conversion &spec, std::string_view text);
void print_integer(text_buffer &out, const abi::conversion &spec, uint64_t bits);
void print_pointer(text_buffer &out, abi::conversion spec, uint64_t address);
void print_float(text_buffer &out, abi::conversion spec, double value);

} // namespace ptxrt::format
