// Recognises files that are not raw numbers, such as text, pickles and archives.
#pragma once

#include <filesystem>
#include <optional>

namespace ptxrt::cli {

struct file_format {
  std::string_view name;   ///< For example, "text" or "a pickle".
  std::string_view reader; ///< What loads it in Python.
};

/// Null for bytes that may be raw numbers, each of `number_size` bytes.
std::optional<file_format> encoded_format(const std::filesystem::path &path, std::string_view bytes,
                                          size_t number_size);

} // namespace ptxrt::cli
