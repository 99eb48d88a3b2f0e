// The values of constant expressions, and their binary operators.
#pragma once

#include "cpu/ptx/body.hpp"

#include <bit>

namespace ptxrt::ptx {

struct constant_value {
  uint64_t bits = 0;
  bool is_unsigned = false;
  operand::kind form = operand::kind::integer;

  static constant_value from_bool(bool holds) { return {holds ? 1U : 0U}; }
  static constant_value from_double(double number) {
    return {.bits = std::bit_cast<uint64_t>(number), .form = operand::kind::f64};
  }
};

/// Throws an `error` at `line` if the operands do not suit the operator.
constant_value apply_operator(std::string_view op, constant_value left, constant_value right,
                              uint32_t line);

} // namespace ptxrt::ptx
