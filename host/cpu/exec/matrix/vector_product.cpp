#include "cpu/exec/matrix/vector_product.hpp"

#include "cpu/exec/matrix/rounding.hpp"

#include <immintrin.h>

// The rest of the library runs on any x86-64.
#define PTXRT_AVX2 [[gnu::target("avx2,f16c")]]

namespace ptxrt::cpu::matrix {
namespace {

PTXRT_AVX2 __m256i splat(uint32_t bits) { return _mm256_set1_epi32(static_cast<int>(bits)); }

PTXRT_AVX2 __m256 masked(__m256 numbers, uint32_t bits) {
  return _mm256_and_ps(numbers, _mm256_castsi256_ps(splat(bits)));
}

/// 2 to the `exponent`, over each of these powers of two.
PTXRT_AVX2 __m256 inverse(__m256 powers, uint32_t exponent) {
  return _mm256_castsi256_ps(
      _mm256_sub_epi32(splat((2 * 127 + exponent) << 23), _mm256_castps_si256(powers)));
}

/// Eight elements of .f16, .bf16, .tf32 or .f32, as floats.
PTXRT_AVX2 __m256 load_floats(const dense &from, element type, size_t first) {
  if (size_of(type) == 4) {
    const __m256 numbers = _mm256_loadu_ps(reinterpret_cast<const float *>(&from[first * 4]));
    return type == element::tf32 ? masked(numbers, tf32_bits) : numbers;
  }
  const __m128i bits = _mm_loadu_si128(reinterpret_cast<const __m128i *>(&from[first * 2]));
  return type == element::f16
             ? _mm256_cvtph_ps(bits)
             : _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(bits), 16));
}

/// A matrix in floats, and 2 to the power of each element's exponent, or zero for a zero.
struct widened {
  /// Returns whether every element is zero, or from 2 to the -`power` to 2 to the `power`.
  PTXRT_AVX2 bool fill(const dense &from, shape matrix, uint32_t power) {
    const __m256 least = _mm256_set1_ps(min_normal(matrix.type));
    __m256i largest = _mm256_setzero_si256();
    __m256i smallest = splat(UINT32_MAX); // Less one, so that a zero counts as huge.
#pragma GCC unroll 4
    for (size_t first = 0; first < size_t{matrix.rows} * matrix.columns; first += 8) {
      const __m256 numbers = load_floats(from, matrix.type, first);
      const __m256i magnitudes = _mm256_castps_si256(masked(numbers, float_magnitude));
      largest = _mm256_max_epu32(largest, magnitudes);
      smallest = _mm256_min_epu32(smallest, _mm256_sub_epi32(magnitudes, splat(1)));
      _mm256_store_ps(&values[first], numbers);
      _mm256_store_ps(&exponents[first], exponents_of(numbers, least));
    }
    const __m256i lowest = splat(((127 - power) << 23) - 1);
    const __m256i outside =
        _mm256_or_si256(_mm256_cmpgt_epi32(largest, splat((127 + power) << 23)),
                        _mm256_xor_si256(_mm256_min_epu32(smallest, lowest), lowest));
    return _mm256_testz_si256(outside, outside) != 0;
  }

  PTXRT_AVX2 static __m256 exponents_of(__m256 numbers, __m256 least) {
    const __m256 is_not_zero = _mm256_cmp_ps(numbers, _mm256_setzero_ps(), _CMP_NEQ_OQ);
    return _mm256_max_ps(masked(numbers, float_exponent), _mm256_and_ps(is_not_zero, least));
  }

  alignas(32) std::array<float, 512> values;
  alignas(32) std::array<float, 512> exponents;
};

/// Rounds four sums, whose terms count units of `unit`.
PTXRT_AVX2 __m128 round_sums(bool is_half, __m128i products, __m128 addends, __m128 unit) {
  __m256d exact = (_mm256_cvtepi32_pd(products) + _mm256_cvtps_pd(addends)) * _mm256_cvtps_pd(unit);
  for (size_t column = 0; is_half && column < 4; ++column) {
    exact[column] = round_to_half(exact[column]);
  }
  const __m256d kept = _mm256_castsi256_pd(_mm256_set1_epi64x(static_cast<int64_t>(float_bits)));
  return _mm256_cvtpd_ps(_mm256_and_pd(exact, kept));
}

/// Adds `Depth` products, from `first` on, to each sum. B is not transposed. Each step is a loop of
/// its own, since one sum's chain of dependent instructions is longer than a core can look ahead.
template <size_t Depth, size_t Width>
PTXRT_AVX2 void add_products(const instruction &operation, size_t first, const widened &a,
                             const widened &b, widened &sums) {
  const size_t length = operation.a.columns;
  const size_t count = operation.c.rows * Width;
  alignas(32) std::array<int32_t, 256> totals;
  for (size_t left = 0; left < Width; left += 8) {
    for (size_t index = left, row = first; index < count; index += Width, row += length) {
      // Two maxima shorten the chain too.
      __m256 top = _mm256_load_ps(&sums.exponents[index]);
      __m256 other = _mm256_set1_ps(0x1p-100F);
#pragma GCC unroll 8
      for (size_t k = 0; k < Depth; k += 2) {
        const float *const column = &b.exponents[(first + k) * Width + left];
        top = _mm256_max_ps(top, a.exponents[row + k] * _mm256_load_ps(column));
        other = _mm256_max_ps(other, a.exponents[row + k + 1] * _mm256_load_ps(column + Width));
      }
      _mm256_store_ps(&sums.exponents[index], inverse(_mm256_max_ps(top, other), 25));
    }
    for (size_t index = left, row = first; index < count; index += Width, row += length) {
      const __m256 scale = _mm256_load_ps(&sums.exponents[index]);
      // Sixteen products just fit 32 bits. The addend would overflow them.
      __m256i total = _mm256_setzero_si256();
#pragma GCC unroll 16
      for (size_t k = 0; k < Depth; ++k) {
        const __m256 products =
            a.values[row + k] * _mm256_load_ps(&b.values[(first + k) * Width + left]);
        total = _mm256_add_epi32(total, _mm256_cvttps_epi32(products * scale));
      }
      _mm256_store_si256(reinterpret_cast<__m256i *>(&totals[index]), total);
    }
  }
  const bool is_half = sums_in_halves(operation);
  const __m256 least = _mm256_set1_ps(min_normal(operation.c.type));
  for (size_t index = 0; index < count; index += 8) {
    const __m256 scale = _mm256_load_ps(&sums.exponents[index]);
    const __m256 unit = inverse(scale, 0);
    const __m256 cut =
        _mm256_round_ps(_mm256_load_ps(&sums.values[index]) * scale, _MM_FROUND_TRUNC);
    const auto *const total = reinterpret_cast<const __m128i *>(&totals[index]);
    const __m256 rounded = _mm256_set_m128(
        round_sums(is_half, total[1], _mm256_extractf128_ps(cut, 1),
                   _mm256_extractf128_ps(unit, 1)),
        round_sums(is_half, total[0], _mm256_castps256_ps128(cut), _mm256_castps256_ps128(unit)));
    _mm256_store_ps(&sums.values[index], rounded);
    _mm256_store_ps(&sums.exponents[index], widened::exponents_of(rounded, least));
  }
}

/// With a constant width, the rows of B lie at constant offsets.
template <size_t Depth> auto adder_for(size_t width) {
  return width == 8    ? add_products<Depth, 8>
         : width == 16 ? add_products<Depth, 16>
                       : add_products<Depth, 32>;
}

PTXRT_AVX2 bool multiply_with_avx2(const instruction &operation, const dense &a_bits,
                                   const dense &b_bits, dense &c) {
  dense b_by_rows;
  transpose(b_bits.data(), operation.b.rows, operation.b.columns, size_of(operation.b.type),
            b_by_rows.data());
  widened a;
  widened b;
  widened sums;
  if (!a.fill(a_bits, operation.a, 40) || !b.fill(b_by_rows, operation.b, 40) ||
      !sums.fill(c, operation.c, 100)) {
    return false;
  }
  const size_t width = operation.c.columns;
  const auto add = operation.depth == 16  ? adder_for<16>(width)
                   : operation.depth == 8 ? adder_for<8>(width)
                                          : adder_for<4>(width);
  for (size_t first = 0; first < operation.a.columns; first += operation.depth) {
    add(operation, first, a, b, sums);
  }
  // None of these sums is a NaN.
  if (operation.d.type == element::f32) {
    std::memcpy(c.data(), sums.values.data(), operation.d.bytes());
    return true;
  }
  for (size_t index = 0; index < operation.d.bytes() / 2; index += 8) {
    _mm_storeu_si128(
        reinterpret_cast<__m128i *>(&c[index * 2]),
        _mm256_cvtps_ph(_mm256_load_ps(&sums.values[index]), _MM_FROUND_TO_NEAREST_INT));
  }
  return true;
}

} // namespace

bool try_multiply_in_vectors(const instruction &operation, const dense &a, const dense &b,
                             dense &c) {
  // Every processor with AVX2 has F16C.
  return __builtin_cpu_supports("avx2") && operation.what == opcode::multiply &&
         operation.c.type == operation.d.type && !operation.saturates &&
         multiply_with_avx2(operation, a, b, c);
}

} // namespace ptxrt::cpu::matrix
