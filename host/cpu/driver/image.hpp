// Reads and compiles the PTX image that a caller gives to a load or a link.
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu {

/// The text before the first zero byte, which must lie within `size`. Refuses machine code.
std::string_view text_of(const void *image, size_t size = SIZE_MAX);

std::string read_image(const char *path);

/// Throws a `failure` whose detail has the line. See `module` for `original`.
std::shared_ptr<module> compile_image(address_space &memory, const modes &mode,
                                      std::string_view text, const module *original = nullptr);

} // namespace ptxrt::cpu
