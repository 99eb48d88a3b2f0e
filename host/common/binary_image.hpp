// Tells cubins and fat binaries from PTX text.
#pragma once

#include <string_view>

namespace ptxrt {

/// Whether `image` starts with the magic number of a cubin, a fat binary or its wrapper.
constexpr bool is_binary_image(std::string_view image) {
  return image.starts_with("\177ELF") || image.starts_with("\x50\xED\x55\xBA") ||
         image.starts_with("\xB1\x43\x62\x46");
}

} // namespace ptxrt
