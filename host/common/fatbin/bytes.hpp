// Reads of binary data that check their bounds.
#pragma once

#include "fatbin/error.hpp"

#include <string_view>

namespace ptxrt::fatbin {

/// `what` names the part, for the error.
inline std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size,
                              std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw error(fault::damaged, "{} is cut short: it needs {} bytes, and {} are left", what, size,
                offset > bytes.size() ? 0 : bytes.size() - offset);
  }
  return bytes.substr(offset, size);
}

/// The data need not be aligned.
template <class T> T read_at(std::string_view bytes, uint64_t offset, std::string_view what) {
  T value;
  slice(bytes, offset, sizeof(T), what).copy(reinterpret_cast<char *>(&value), sizeof(T));
  return value;
}

} // namespace ptxrt::fatbin
