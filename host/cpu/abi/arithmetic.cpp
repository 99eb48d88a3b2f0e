#include "cpu/abi/arithmetic.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cfenv>

namespace ptxrt::cpu::arithmetic {

/// This file is built with -frounding-math, so nothing moves across the change of mode.
double rounded_double(operation what, rounding mode, double a, double b, double c) {
  constexpr std::array modes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<size_t>(mode)]);
  const volatile double x = a;
  const volatile double result = what == operation::add        ? x + b
                                 : what == operation::multiply ? x * b
                                 : what == operation::fused    ? std::fma(x, b, c)
                                 : what == operation::divide   ? x / b
                                                               : std::sqrt(x);
  std::fesetround(FE_TONEAREST);
  return result;
}

float atomic_add(float *address, float value,
                 uint32_t flushes) { // NOLINT(*-non-const-parameter): it is written
  const auto flush = [&](float x) {
    return flushes != 0 && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
  };
  const auto sum = [&](float old) {
    const float result = flush(flush(old) + flush(value));
    return std::isnan(result) ? std::bit_cast<float>(single_format.sign_bit() - 1) : result;
  };
  const std::atomic_ref word(*address);
  float old = word.load();
  while (!word.compare_exchange_weak(old, sum(old))) {
  }
  return old;
}

uint32_t atomic_half(uint16_t *address, // NOLINT(*-non-const-parameter): it is written
                     uint32_t bits, half_update what, uint32_t is_bfloat) {
  const narrow_float format = is_bfloat != 0 ? bfloat_format : half_format;
  const double b = format.decode(bits);
  const auto updated = [&](double a) {
    const bool is_less = a < b || (a == b && std::signbit(a));
    const bool keeps = std::isnan(b) || (!std::isnan(a) && is_less == (what == half_update::min));
    return format.encode(what == half_update::add ? a + b : keeps ? a : b);
  };
  const std::atomic_ref word(*address);
  uint16_t old = word.load();
  while (!word.compare_exchange_weak(old, updated(format.decode(old)))) {
  }
  return old;
}

uint32_t find_nth_set(uint32_t mask, uint32_t base, int32_t offset) {
  uint32_t wanted = offset < 0 ? -static_cast<uint32_t>(offset) : offset;
  for (uint32_t position = base; position < 32; position += offset < 0 ? -1 : 1) {
    if ((mask >> position & 1) != 0 && wanted-- <= 1) {
      return position;
    }
    if (offset == 0) {
      break;
    }
  }
  return ~0U;
}

} // namespace ptxrt::cpu::arithmetic
