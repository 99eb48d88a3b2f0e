// Buffers in files: a NumPy array, or raw bytes.
#pragma once

#include "cli/data/scalar_value.hpp"

#include <filesystem>

namespace ptxrt::cli {

struct loaded_array {
  array values; ///< Raw bytes come as u8.
  bool is_npy;
};

/// Throws `error`; the caller adds the option to its message.
loaded_array load_array(const std::filesystem::path &path);

/// Throws if the path's extension promises a format that these values will not get.
void check_format(const std::filesystem::path &path, const scalar_type &type);
void save_array(const std::filesystem::path &path, const array &values);

} // namespace ptxrt::cli
