// The table of a module's printf and assert call sites. The loader's rewriter appends it to the
// variable `ptxrt_state`, so that whoever can attach the module finds it:
//
//   | module_state | site_table_header | an entry for each site | descriptions |
//
// A call loads its entry, and passes it to its writer. The host fills the entry when it attaches
// the module, with a number that is unique in the context. Only the host reads the descriptions:
// see the loader's program/site_table.hpp.
#pragma once

#include <stdint.h>

namespace ptxrt::abi {

struct site_table_header {
  uint32_t size; ///< Of the whole table, in bytes.
  uint32_t site_count;
};

// An entry is the site's number, which is never zero, and these flags.
inline constexpr uint32_t site_is_silenced = 1U << 31;
inline constexpr uint32_t site_is_filtered = 1U << 30; ///< `module_state::filter` applies.
inline constexpr uint32_t site_number_mask = site_is_filtered - 1;

/// The third argument of `ptxrt_ring_write`, which the rewriter reads at each call.
enum class call_mode : uint8_t {
  print, ///< Must be zero, which the loader passes in the PTX that it binds.
  assertion,
  print_without_count, ///< A filtered-out call returns `not_counted`, without reading its format.
  error_print,
};

/// Takes one word or one string from a call's packed arguments. A site's strings come first.
struct alignas(8) site_step {
  uint16_t offset; ///< In bytes, among the packed arguments.
  uint8_t row;     ///< In the record.
  bool has_star;   ///< `precision` is the offset of the argument that gives it.
  uint32_t precision;
};

// A call with more than these keeps the general record. A full warp's words then fit the smallest
// ring, and the strings' lengths a small array.
inline constexpr uint32_t max_site_words = 128;
inline constexpr uint32_t max_site_strings = 16;

} // namespace ptxrt::abi
