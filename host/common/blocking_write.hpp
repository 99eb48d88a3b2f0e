// Writes that wait for a slow reader, even where the descriptor does not block. Any process that
// shares a pipe or a terminal can set O_NONBLOCK on it, and stdio then drops what it cannot write.
#pragma once

#include <cstdio>
#include <string_view>

namespace ptxrt {

// Each returns zero, or the `errno` of its failure.

int write_blocking(int descriptor, std::string_view text);
/// Writes after what the stream has buffered, under the stream's lock, and flushes.
int write_blocking(std::FILE *file, std::string_view text);

} // namespace ptxrt
