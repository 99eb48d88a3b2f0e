// Turns a SPEC into the bytes of a kernel parameter or a variable, with its buffers on the device.
#pragma once

#include "cli/data/value_layout.hpp"
#include "loader/driver/memory.hpp"

namespace ptxrt::cli {

/// The value of one --arg or --set.
class argument {
public:
  /// A buffer that the value points at.
  struct pointee {
    const scalar_type *type;
    std::vector<uint64_t> shape;
    loader::buffer memory;
    const scalar_type *retyped; ///< The pointer's type, if these are zeros of another.
  };

  /// Buffers of random values differ by `seed`. Each function throws `error`; the caller adds the
  /// option to its message.
  argument(std::string_view text, uint64_t seed) : given_(text, seed) {}

  /// Throws unless it can be this parameter or variable, by the source's type or, without one, as
  /// far as PTX tells. Each further call must find the same layout.
  void lay_out_for(const ptx::declaration &declared, const typed_name &target);

  /// The bytes of a buffer that fills this variable. Null if it is no buffer, or the variable gets
  /// its address.
  std::optional<std::string_view> fill_for(const ptx::declaration &declared,
                                           const typed_name &target) const;

  /// Copies the buffers to the device, and returns the value's bytes.
  std::vector<std::byte> upload(const loader::context &owner);

  const std::vector<pointee> &buffers() const { return buffers_; }

private:
  void check_against_ptx(const ptx::declaration &declared) const;

  spec given_;
  std::vector<value_location> locations_;
  std::optional<size_t> size_;
  std::vector<pointee> buffers_;
};

} // namespace ptxrt::cli
