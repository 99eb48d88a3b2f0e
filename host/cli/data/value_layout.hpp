// Where the values of a SPEC go in a parameter or variable.
//
// They go to its numbers and pointers in order, as those of an initialiser do in C, where inner
// braces may be left out. If that does not fit, the SPEC may spell the bytes out instead: with
// zeros for the padding, and whole words for bit-fields and arrays of bytes.
#pragma once

#include "cli/data/spec.hpp"
#include "toolchain/types/program_types.hpp"

namespace ptxrt::cli {

struct value_location {
  uint64_t bit_offset = 0;
  uint64_t bit_count = 0; ///< Zero unless it is a bit-field.
  bool is_inline = false; ///< A buffer's bytes go here, and not its address.
  type_ref pointee;       ///< Null unless the place is known to be a pointer.

  /// Whether the bytes would be the same.
  bool operator==(const value_location &other) const {
    return bit_offset == other.bit_offset && bit_count == other.bit_count &&
           is_inline == other.is_inline;
  }
};

/// One place for each value, going by the SPEC alone.
std::vector<value_location> c_layout(const spec &given);

/// One place for each value. Throws `error`; the caller adds the option to its message.
std::vector<value_location> lay_out_values(const spec &given, const typed_name &target);

} // namespace ptxrt::cli
