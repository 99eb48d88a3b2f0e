// Arithmetic that generated code calls because LLVM has no instruction for it.
#pragma once

#include "narrow_float.hpp"

namespace ptxrt::cpu::arithmetic {

enum class operation : uint8_t { add, multiply, fused, divide, root };

double rounded_double(operation what, rounding mode, double a, double b, double c);

/// `atom.add.f32`, which flushes subnormals in global memory and keeps them in shared.
float atomic_add(float *address, float value, uint32_t flushes);

enum class half_update : uint8_t { add, min, max };

/// `atom` on one .f16 or .bf16.
uint32_t atomic_half(uint16_t *address, uint32_t bits, half_update what, uint32_t is_bfloat);

/// `fns`.
uint32_t find_nth_set(uint32_t mask, uint32_t base, int32_t offset);

} // namespace ptxrt::cpu::arithmetic
