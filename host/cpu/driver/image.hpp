// Reads and compiles the image that a caller gives to a load or a link.
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu {

/// The PTX of an image: its text up to a zero byte or to `size`, or what suits this device best in
/// a fat binary or behind its wrapper. Refuses machine code.
std::string ptx_of(const void *image, size_t size = SIZE_MAX);

std::string ptx_of_file(const char *path);

/// Throws a `failure` whose detail has the line. See `module` for `original`.
std::shared_ptr<module> compile_image(address_space &memory, const modes &mode,
                                      std::string_view text, const module *original = nullptr);

} // namespace ptxrt::cpu
