#include "cpu/exec/matrix/product.hpp"

#include "cpu/abi/arithmetic.hpp"

#include <immintrin.h>
#include <limits>
#include <span>

namespace ptxrt::cpu::matrix {
namespace {

constexpr uint32_t float_exponent = 0x7F80'0000;
constexpr uint32_t float_magnitude = 0x7FFF'FFFF;
/// The bits of a double that a float keeps.
constexpr uint64_t float_bits = ~uint64_t{0} << (52 - 23);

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

/// 2 to the power of a number's exponent. Zero has none, and gives zero.
float exponent_of(float number, float smallest) {
  const auto power = std::bit_cast<float>(std::bit_cast<uint32_t>(number) & float_exponent);
  return number == 0 ? 0 : std::max(power, smallest);
}

/// Rounds to the nearest multiple of an .f16's last place. It may be too large for an .f16.
double round_to_half(double exact) {
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & uint64_t{0x7FF} << 52);
  const double shift = std::max(power, 0x1p-14) * 0x1.8p42;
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

bool sums_in_halves(const instruction &operation) {
  return operation.c.type == element::f16 && operation.d.type == element::f16;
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

/// Rounds four sums, whose terms count units of 2 to the -25 times `power`.
[[gnu::target("avx2")]] void store_sums(bool is_half, __m128i products, __m128 addend, __m128 power,
                                        float *to) {
  const __m256d exact =
      (_mm256_cvtepi32_pd(products) + _mm256_cvtps_pd(addend)) * (_mm256_cvtps_pd(power) * 0x1p-25);
  const __m256d kept = _mm256_castsi256_pd(_mm256_set1_epi64x(static_cast<int64_t>(float_bits)));
  _mm_storeu_ps(to, _mm256_cvtpd_ps(_mm256_and_pd(exact, kept)));
  for (size_t column = 0; is_half && column < 4; ++column) {
    to[column] = static_cast<float>(round_to_half(exact[column]));
  }
}

/// `fused_sum` for a whole matrix, eight columns at a time. Floats must hold each product, and 2 to
/// the 25 over its exponent.
[[gnu::target("avx2")]] void fused_sums_in_vectors(const instruction &operation,
                                                   const float_matrix &a, const float_matrix &b,
                                                   float_matrix &sums) {
  const size_t length = operation.a.columns;
  const bool is_half = sums_in_halves(operation);
  const float smallest = min_normal(operation.a.type);
  const __m256 exponent_bits = _mm256_castsi256_ps(_mm256_set1_epi32(float_exponent));
  const auto exponents = [&](__m256 numbers, float least) __attribute__((target("avx2"))) {
    const __m256 is_not_zero = _mm256_cmp_ps(numbers, _mm256_setzero_ps(), _CMP_NEQ_OQ);
    return _mm256_max_ps(_mm256_and_ps(numbers, exponent_bits),
                         _mm256_and_ps(is_not_zero, _mm256_set1_ps(least)));
  };
  std::array<float, 512> a_exponents;
  for (size_t index = 0; index < a.count; index += 8) {
    _mm256_storeu_ps(&a_exponents[index], exponents(_mm256_loadu_ps(&a.values[index]), smallest));
  }
  for (size_t left = 0; left < operation.c.columns; left += 8) {
    alignas(32) std::array<std::array<float, 8>, 16> b_values;
    alignas(32) std::array<std::array<float, 8>, 16> b_exponents;
    for (size_t column = 0; column < 8; ++column) {
      for (size_t k = 0; k < length; ++k) {
        b_values[k][column] = b.values[(left + column) * length + k];
      }
    }
    for (size_t k = 0; k < length; ++k) {
      _mm256_store_ps(b_exponents[k].data(),
                      exponents(_mm256_load_ps(b_values[k].data()), smallest));
    }
    for (size_t first = 0; first < length; first += operation.depth) {
      for (size_t row = 0; row < operation.c.rows; ++row) {
        float *const own = &sums.values[row * operation.c.columns + left];
        const __m256 addends = _mm256_loadu_ps(own);
        // Two maxima shorten the chain of dependent instructions.
        __m256 top = exponents(addends, is_half ? min_normal(element::f16) : 0);
        __m256 other = _mm256_set1_ps(0x1p-100F);
        for (size_t k = first; k < first + operation.depth; k += 2) {
          const float *const factors = &a_exponents[row * length + k];
          top = _mm256_max_ps(top, factors[0] * _mm256_load_ps(b_exponents[k].data()));
          other = _mm256_max_ps(other, factors[1] * _mm256_load_ps(b_exponents[k + 1].data()));
        }
        top = _mm256_max_ps(top, other);
        const __m256 scale = 0x1p25F / top;
        // Sixteen products just fit 32 bits. The addend would overflow them.
        __m256i total = _mm256_setzero_si256();
        for (size_t k = first; k < first + operation.depth; ++k) {
          const __m256 products = a.values[row * length + k] * _mm256_load_ps(b_values[k].data());
          total = _mm256_add_epi32(total, _mm256_cvttps_epi32(products * scale));
        }
        const __m256 cut = _mm256_round_ps(addends * scale, _MM_FROUND_TRUNC);
        store_sums(is_half, _mm256_castsi256_si128(total), _mm256_castps256_ps128(cut),
                   _mm256_castps256_ps128(top), own);
        store_sums(is_half, _mm256_extracti128_si256(total, 1), _mm256_extractf128_ps(cut, 1),
                   _mm256_extractf128_ps(top, 1), own + 4);
      }
    }
  }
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
  } else if (__builtin_cpu_supports("avx2") && a.is_within(40) && b.is_within(40) &&
             sums.is_within(100)) {
    fused_sums_in_vectors(operation, a, b, sums);
    if (operation.d.type == element::f32) {
      // None of these sums can be infinite or a NaN.
      std::memcpy(c.data(), sums.values.data(), operation.d.bytes());
      return;
    }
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
