// Makes and prints the values of scalars and buffers. A value is held as its bits.
#pragma once

#include "cli/support/errors.hpp"
#include "toolchain/types/scalar_type.hpp"

#include <vector>

namespace ptxrt::cli {

/// Throws if the text is no value of this type.
uint64_t parse_scalar(const scalar_type &type, std::string_view text);
uint64_t scalar_from_index(const scalar_type &type, uint64_t index);
/// A float in [0, 1), or any value of another type.
uint64_t scalar_from_random(const scalar_type &type, uint64_t random);
std::string scalar_to_text(const scalar_type &type, uint64_t bits);

/// A buffer's contents on the host, in C order.
struct array {
  const scalar_type *type;
  std::vector<uint64_t> shape;
  std::string bytes;
};

} // namespace ptxrt::cli
