// The floating-point products of product.hpp with AVX2, eight columns at a time.
#pragma once

#include "cpu/exec/matrix/fragments.hpp"

namespace ptxrt::cpu::matrix {

/// Replaces C by D. Returns false, and changes nothing, if this form cannot: it needs numbers of
/// ordinary size, so that a float holds each product, and 2 to the 25 over its exponent.
bool try_multiply_in_vectors(const instruction &operation, const dense &a, const dense &b,
                             dense &c);

} // namespace ptxrt::cpu::matrix
