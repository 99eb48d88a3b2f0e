#include "cpu/exec/matrix/product.hpp"

#include "cpu/abi/arithmetic.hpp"
#include "cpu/exec/matrix/rounding.hpp"
#include "cpu/exec/matrix/vector_product.hpp"

#include <limits>
#include <span>

namespace ptxrt::cpu::matrix {
namespace {

/// A matrix of .f16, .bf16, .tf32 or .f32, in floats.
struct float_matrix {
  float_matrix(const dense &from, shape matrix) : count(size_t{matrix.rows} * matrix.columns) {
    if (matrix.type == element::f16) {
      fill([&](size_t index) { return widen_half(from.get<uint16_t>(index)); });
    } else if (matrix.type == element::bf16) {
      fill([&](size_t index) { return uint32_t{from.get<uint16_t>(index)} << 16; });
    } else {
      const uint32_t kept = matrix.type == element::tf32 ? tf32_bits : ~0U;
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

  size_t count;
  std::array<float, 512> values;
};

/// 2 to the power of a number's exponent. Zero has none, and gives zero.
float exponent_of(float number, float smallest) {
  const auto power = std::bit_cast<float>(std::bit_cast<uint32_t>(number) & float_exponent);
  return number == 0 ? 0 : std::max(power, smallest);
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

/// Adds `operation.depth` products to `addend`, as product.hpp says.
float fused_sum(const instruction &operation, const float *a, const float *b, float addend) {
  const bool is_half = sums_in_halves(operation);
  const float smallest = min_normal(operation.a.type);
  double top = exponent_of(addend, min_normal(is_half ? element::f16 : element::f32));
  double plain = addend;
  for (size_t k = 0; k < operation.depth; ++k) {
    top = std::max(top, double{exponent_of(a[k], smallest)} * exponent_of(b[k], smallest));
    plain += double{a[k]} * b[k];
  }
  if (!std::isfinite(plain)) {
    return static_cast<float>(plain);
  }
  if (top == 0) {
    return 0;
  }
  const double unit = top * 0x1p-25;
  double exact = 0.0 + std::trunc(addend / unit) * unit;
  for (size_t k = 0; k < operation.depth; ++k) {
    exact += std::trunc(double{a[k]} * b[k] / unit) * unit;
  }
  return static_cast<float>(
      is_half ? round_to_half(exact)
      : std::fabs(exact) < 0x1p-126
          ? std::trunc(exact * 0x1p149) * 0x1p-149
          : std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & float_bits));
}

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
  } else {
    for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
      for (size_t k = 0; k < operation.a.columns; k += operation.depth) {
        sums.values[index] =
            fused_sum(operation, &a.values[row + k], &b.values[column + k], sums.values[index]);
      }
    });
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

std::array<double, 512> doubles_of(const dense &from, shape matrix) {
  std::array<double, 512> wide;
  if (matrix.type == element::f64) {
    std::memcpy(wide.data(), from.data(), matrix.bytes());
  } else {
    const float_matrix floats(from, matrix);
    std::copy_n(floats.values.begin(), floats.count, wide.begin());
  }
  return wide;
}

} // namespace

void multiply(const instruction &operation, const dense &a, const dense &b, dense &c) {
  if (operation.d.type == element::f64) {
    multiply_doubles(operation, a, b, c);
  } else if (operation.d.type == element::s32) {
    multiply_integers(operation, a, b, c);
  } else if (!try_multiply_in_vectors(operation, a, b, c)) {
    multiply_floats(operation, a, b, c);
  }
}

std::optional<std::array<double, 3>> find_new_nan(const instruction &operation, const dense &a,
                                                  const dense &b, const dense &c) {
  if (operation.d.type == element::s32 || operation.saturates) {
    return std::nullopt;
  }
  const auto left = doubles_of(a, operation.a);
  const auto right = doubles_of(b, operation.b);
  const auto addends = doubles_of(c, operation.c);
  std::optional<std::array<double, 3>> first;
  for_each_sum(operation, [&](size_t index, size_t row, size_t column) {
    double sum = addends[index];
    bool had_nan = std::isnan(sum);
    std::optional<std::array<double, 3>> step;
    for (size_t k = 0; k < operation.a.columns; ++k) {
      const std::array terms = {left[row + k], right[column + k], sum};
      had_nan |= std::isunordered(terms[0], terms[1]);
      sum = std::fma(terms[0], terms[1], sum);
      step = !step && std::isnan(sum) ? terms : step;
    }
    first = first || had_nan ? first : step;
  });
  return first;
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
