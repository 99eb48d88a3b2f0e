#include "cpu/exec/matrix/product.hpp"

#include "cpu/abi/arithmetic.hpp"

#include <limits>
#include <span>

namespace ptxrt::cpu::matrix {
namespace {

// The loops below have no branches and work on this many columns, so that compilers vectorise them.
constexpr size_t strip = 8;

constexpr uint32_t float_exponent = 0x7F80'0000;
constexpr uint32_t float_magnitude = 0x7FFF'FFFF;

/// A matrix of .f16, .bf16, .tf32 or .f32, in floats.
struct float_matrix {
  float_matrix(const dense &from, shape matrix) : count(size_t{matrix.rows} * matrix.columns) {
    if (matrix.type == element::f16) {
      fill([&](size_t index) { return widen_half(from.get<uint16_t>(index)); });
    } else if (matrix.type == element::bf16) {
      fill([&](size_t index) { return uint32_t{from.get<uint16_t>(index)} << 16; });
    } else {
      const uint32_t kept = matrix.type == element::tf32 ? ~0U << 13 : ~0U;
      fill([&](size_t index) { return from.get<uint32_t>(index) & kept; });
    }
  }

  static uint32_t widen_half(uint32_t half) {
    const uint32_t magnitude = half & 0x7FFF;
    const auto subnormal =
        std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F);
    const uint32_t normal = (magnitude << 13) + ((magnitude < 0x7C00 ? 127 - 15 : 255 - 31) << 23);
    return (half ^ magnitude) << 16 | (magnitude < 0x400 ? subnormal : normal);
  }

  void fill(auto bits_at) {
    for (size_t index = 0; index < count; ++index) {
      values[index] = std::bit_cast<float>(bits_at(index));
    }
  }

  /// Whether every element is zero, or from 2 to the -`power` to 2 to the `power`.
  bool is_within(uint32_t power) const {
    uint32_t outside = 0;
    for (size_t index = 0; index < count; ++index) {
      const uint32_t magnitude = std::bit_cast<uint32_t>(values[index]) & float_magnitude;
      outside |= magnitude - ((127 - power) << 23) > (2 * power) << 23 ? magnitude : 0;
    }
    return outside == 0;
  }

  size_t count;
  std::array<float, 512> values;
};

float min_normal(element type) { return type == element::f16 ? 0x1p-14F : 0x1p-126F; }

template <class Real> Real larger(Real a, Real b) { return a > b ? a : b; }

/// 2 to the power of a number's exponent. Zero has none, and gives zero.
float exponent_of(float number, float smallest) {
  const auto power = std::bit_cast<float>(std::bit_cast<uint32_t>(number) & float_exponent);
  return larger(power, number == 0 ? 0 : smallest);
}

/// Rounds to the nearest multiple of an .f16's last place. It may be too large for an .f16.
double round_to_half(double exact) {
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & uint64_t{0x7FF} << 52);
  const double shift = larger(power, 0x1p-14) * 0x1.8p42;
  return std::copysign(exact + shift - shift, exact);
}

uint16_t narrow_to_half(float number) {
  const auto rounded = static_cast<float>(std::fabs(round_to_half(number)));
  const uint32_t magnitude = rounded < 0x1p-14F ? static_cast<uint32_t>(rounded * 0x1p24F)
                             : rounded < 0x1p16F
                                 ? (std::bit_cast<uint32_t>(rounded) >> 13) - ((127 - 15) << 10)
                                 : half_format.infinity();
  if (std::isnan(number)) {
    return half_format.sign_bit() - 1;
  }
  return magnitude | (std::signbit(number) ? half_format.sign_bit() : 0);
}

/// Sums the products with `Real`, which must hold each of them, and 2 to the 25 over its exponent.
/// Only `double` handles subnormal results, infinities and NaNs.
template <class Real> class fused_sums {
public:
  fused_sums(const instruction &operation, const float_matrix &a, const float_matrix &b)
      : operation_(operation), a_(a), b_(b),
        is_half_(operation.c.type == element::f16 && operation.d.type == element::f16) {
    for (size_t index = 0; index < a.count; ++index) {
      a_exponents_[index] = exponent_of(a.values[index], min_normal(operation.a.type));
    }
  }

  void add_to(float_matrix &sums) {
    for (size_t left = 0; left < operation_.c.columns; left += strip) {
      load_strip(left);
      for (size_t row = 0; row < operation_.c.rows; ++row) {
        for (size_t first = 0; first < operation_.a.columns; first += operation_.depth) {
          add_products(row, first, &sums.values[row * operation_.c.columns + left]);
        }
      }
    }
  }

private:
  static constexpr bool is_general = std::is_same_v<Real, double>;
  using reals = std::array<Real, strip>;

  void load_strip(size_t left) {
    const size_t depth = operation_.b.columns;
    for (size_t k = 0; k < depth; ++k) {
      for (size_t column = 0; column < strip; ++column) {
        const float number = b_.values[(left + column) * depth + k];
        b_values_[k][column] = number;
        b_exponents_[k][column] = exponent_of(number, min_normal(operation_.b.type));
      }
    }
  }

  void add_products(size_t row, size_t first, float *sums) const {
    const size_t start = row * operation_.a.columns;
    const size_t end = first + operation_.depth;
    const float smallest = min_normal(is_half_ ? element::f16 : element::f32);
    reals top;
    for (size_t column = 0; column < strip; ++column) {
      top[column] = larger<Real>(exponent_of(sums[column], smallest),
                                 is_general ? Real(0x1p-126) * Real(0x1p-126) : Real(0x1p-100));
    }
    for (size_t k = first; k < end; ++k) {
      for (size_t column = 0; column < strip; ++column) {
        top[column] = larger(top[column], a_exponents_[start + k] * b_exponents_[k][column]);
      }
    }
    reals scale;
    for (size_t column = 0; column < strip; ++column) {
      scale[column] = Real(0x1p25) / top[column];
    }
    // Sixteen products just fit 32 bits. The addend would overflow them.
    std::array<term, strip> total = {};
    reals plain = {};
    for (size_t k = first; k < end; ++k) {
      for (size_t column = 0; column < strip; ++column) {
        const Real product = a_.values[start + k] * b_values_[k][column];
        total[column] += truncate(product * scale[column]);
        plain[column] += product;
      }
    }
    std::array<double, strip> exact;
    for (size_t column = 0; column < strip; ++column) {
      exact[column] =
          (static_cast<double>(total[column]) + truncate(sums[column] * scale[column])) *
          (top[column] * 0x1p-25);
      if (is_general && !std::isfinite(plain[column] + sums[column])) {
        exact[column] = plain[column] + sums[column];
      }
    }
    for (size_t column = 0; column < strip; ++column) {
      sums[column] =
          static_cast<float>(is_half_ ? to_half(exact[column]) : to_float(exact[column]));
    }
  }

  using term = std::conditional_t<is_general, double, int32_t>;
  static term truncate(Real number) {
    if constexpr (is_general) {
      return std::trunc(number);
    } else {
      return static_cast<term>(number);
    }
  }

  static double to_half(double exact) {
    return is_general && !std::isfinite(exact) ? exact : round_to_half(exact);
  }

  static double to_float(double exact) {
    if (is_general && std::fabs(exact) < 0x1p-126) {
      return std::trunc(exact * 0x1p149) * 0x1p-149;
    }
    return std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & ~uint64_t{0} << (52 - 23));
  }

  const instruction &operation_;
  const float_matrix &a_;
  const float_matrix &b_;
  bool is_half_;
  std::array<Real, 512> a_exponents_;
  std::array<reals, 16> b_values_;
  std::array<reals, 16> b_exponents_;
};

/// Calls `visit` with the index of each element of D, and of the first of its factors in A and B.
void for_each_sum(const instruction &operation, auto visit) {
  for (size_t row = 0; row < operation.c.rows; ++row) {
    for (size_t column = 0; column < operation.c.columns; ++column) {
      visit(row * operation.c.columns + column, row * operation.a.columns,
            column * operation.a.columns);
    }
  }
}

void store_floats(const instruction &operation, const float_matrix &sums, dense &d) {
  const bool is_half = operation.d.type == element::f16;
  const float limit = is_half ? 65504 : std::numeric_limits<float>::max();
  for (size_t index = 0; index < sums.count; ++index) {
    float sum = sums.values[index];
    if (operation.saturates) {
      sum = std::isnan(sum) ? 0 : std::clamp(sum, -limit, limit);
    }
    if (is_half) {
      d.set(index, narrow_to_half(sum));
    } else {
      d.set(index, std::isnan(sum) ? float_magnitude : std::bit_cast<uint32_t>(sum));
    }
  }
}

void multiply_floats(const instruction &operation, const dense &a_bits, const dense &b_bits,
                     dense &c) {
  const float_matrix a(a_bits, operation.a);
  const float_matrix b(b_bits, operation.b);
  float_matrix sums(c, operation.c);
  if (operation.what == opcode::multiply_in_quads) {
    // An H100 has no such instruction, and ptxas makes it of ordinary arithmetic.
    for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
      float products = 0;
      for (size_t k = 0; k < operation.a.columns; ++k) {
        products += a.values[row + k] * b.values[column + k];
      }
      sums.values[index] += products;
    });
  } else if (a.is_within(40) && b.is_within(40) && sums.is_within(100)) {
    fused_sums<float>(operation, a, b).add_to(sums);
  } else {
    fused_sums<double>(operation, a, b).add_to(sums);
  }
  store_floats(operation, sums, c);
}

void multiply_doubles(const instruction &operation, const dense &a, const dense &b, dense &c) {
  for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
    auto sum = c.get<double>(index);
    for (size_t k = 0; k < operation.a.columns; ++k) {
      const auto left = a.get<double>(row + k);
      const auto right = b.get<double>(column + k);
      sum = operation.mode == rounding::nearest
                ? std::fma(left, right, sum)
                : arithmetic::rounded_double(arithmetic::operation::fused, operation.mode, left,
                                             right, sum);
    }
    c.set(index, sum);
  });
}

void multiply_integers(const instruction &operation, const dense &a, const dense &b, dense &c) {
  const auto widen = [](const dense &from, shape matrix) {
    std::array<int16_t, 512> wide;
    const int sign = matrix.type == element::s8 ? 0x80 : 0;
    for (size_t index = 0; index < matrix.bytes(); ++index) {
      wide[index] = static_cast<int16_t>((from.get<uint8_t>(index) ^ sign) - sign);
    }
    return wide;
  };
  const auto left = widen(a, operation.a);
  const auto right = widen(b, operation.b);
  for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
    int32_t products = 0;
    for (size_t first = 0; first < operation.a.columns; first += 16) {
      for (size_t k = first; k < first + 16; ++k) {
        products += left[row + k] * right[column + k];
      }
    }
    const int64_t sum = int64_t{products} + c.get<int32_t>(index);
    c.set(index, static_cast<int32_t>(
                     operation.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum));
  });
}

} // namespace

void multiply(const instruction &operation, const dense &a, const dense &b, dense &c) {
  if (operation.d.type == element::f64) {
    multiply_doubles(operation, a, b, c);
  } else if (operation.d.type == element::s32) {
    multiply_integers(operation, a, b, c);
  } else {
    multiply_floats(operation, a, b, c);
  }
}

void multiply_shadows(const instruction &operation, const dense &a, const dense &b, dense &c) {
  const auto is_initialised = [](const dense &shadow, element type, size_t first, size_t count) {
    std::byte all{0xFF};
    for (const std::byte each :
         std::span(shadow).subspan(first * size_of(type), count * size_of(type))) {
      all &= each;
    }
    return all == std::byte{0xFF};
  };
  const auto is_whole = [&](const dense &shadow, shape matrix) {
    return is_initialised(shadow, matrix.type, 0, size_t{matrix.rows} * matrix.columns);
  };
  if (is_whole(a, operation.a) && is_whole(b, operation.b) && is_whole(c, operation.c)) {
    std::memset(c.data(), 0xFF, operation.d.bytes());
    return;
  }
  const dense addends = c;
  const size_t size = size_of(operation.d.type);
  for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
    const bool is_known = is_initialised(a, operation.a.type, row, operation.a.columns) &&
                          is_initialised(b, operation.b.type, column, operation.b.columns) &&
                          is_initialised(addends, operation.c.type, index, 1);
    std::memset(&c[index * size], is_known ? 0xFF : 0, size);
  });
}

} // namespace ptxrt::cpu::matrix
