// Writes that wait for a slow reader, even where the descriptor does not block. Any process that
// shares a pipe or a terminal can set O_NONBLOCK on it, and stdio then drops what it cannot write.
#pragma once

#include <cstdio>
#include <string_view>

namespace ptxrt {

// Each returns zero, or the `errno` of its failure.

int write_blocking(int descriptor, std::string_view text);
/// The text follows what the stream holds, is not mixed with other threads', and is flushed.
int write_blocking(std::FILE *file, std::string_view text);

} // namespace ptxrt
