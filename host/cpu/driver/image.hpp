// Reads and compiles the PTX image that a caller gives to a load or a link.
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu {

/// The text before the first zero byte, which must lie within `size`. Refuses machine code.
std::string_view text_of(const void *image, size_t size = SIZE_MAX);

std::string read_image(const char *path);

/// Throws a `failure` whose detail has the line.
std::shared_ptr<module> compile_image(context &owner, std::string_view text);

} // namespace ptxrt::cpu
