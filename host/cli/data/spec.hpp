// The SPEC of an --arg or a --set, parsed but not yet laid out.
#pragma once

#include "cli/data/scalar_value.hpp"

#include <filesystem>

namespace ptxrt::cli {

/// A scalar, a buffer or null.
struct spec_value {
  enum class kind : uint8_t { scalar, null, zeros, generated, npy_file, other_file };

  kind form = kind::null;
  array contents; ///< A scalar's or a buffer's.
  std::filesystem::path file;
  bool is_raw = false; ///< Its type is not to be checked.
  size_t offset = 0;   ///< Where C would put it, going by the SPEC alone.

  bool is_scalar() const { return form == kind::scalar; }
  bool is_buffer() const { return form != kind::scalar && form != kind::null; }
  /// Of the scalar, or of a pointer.
  size_t size() const { return is_scalar() ? contents.bytes.size() : sizeof(uint64_t); }
  /// A scalar's, extended with zeros.
  uint64_t bits() const;
};

/// The values from `first` up to `second`.
using value_range = std::pair<size_t, size_t>;

struct spec {
  /// Buffers of random values differ by `seed`. Throws `error`; the caller adds the option to its
  /// message.
  spec(std::string_view text, uint64_t seed) : spec(text, seed, 0) {}

  bool is_struct() const { return !structs.empty(); }
  bool is_buffer() const { return !is_struct() && values[0].is_buffer(); }

  std::vector<spec_value> values;
  std::vector<value_range> structs; ///< Each `struct(...)`, inner ones first.
  size_t size = 0;                  ///< As C would lay it out.
  size_t alignment = 1;

private:
  spec(std::string_view text, uint64_t seed, int depth);
  void parse_members(std::string_view members, uint64_t seed, int depth);
};

} // namespace ptxrt::cli
