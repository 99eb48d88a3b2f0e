// NumPy's .npy format, for arrays of plain numbers.
#pragma once

#include "cli/data/scalar_value.hpp"

namespace ptxrt::cli {

bool is_npy(std::string_view file);
/// Takes either byte order, and C or Fortran order. Throws `error`; the caller adds the option to
/// its message.
array decode_npy(std::string file);

/// For any type but bf16, which NumPy lacks.
std::string encode_npy(const array &values);

} // namespace ptxrt::cli
