// <complex.h> under C's names.
#include "complex_functions.hpp"

#include <complex.h>

namespace math = ptxrt::math;

namespace {
math::complex<float> from_c(_Complex float z) { return {__real__ z, __imag__ z}; }
math::complex<double> from_c(_Complex double z) { return {__real__ z, __imag__ z}; }
} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define PTXRT_TO_REAL(name)                                                                        \
  float name##f(_Complex float z) { return math::name(from_c(z)); }                                \
  double name(_Complex double z) { return math::name(from_c(z)); }                                 \
  long double name##l(_Complex long double z) { return name(z); }
#define PTXRT_TO_COMPLEX(name)                                                                     \
  _Complex float name##f(_Complex float z) { return to_c(math::name(from_c(z))); }                 \
  _Complex double name(_Complex double z) { return to_c(math::name(from_c(z))); }                  \
  _Complex long double name##l(_Complex long double z) { return name(z); }
// NOLINTEND(bugprone-macro-parentheses)

PTXRT_TO_REAL(cabs)
PTXRT_TO_REAL(carg)
PTXRT_TO_REAL(cimag)
PTXRT_TO_REAL(creal)
PTXRT_TO_COMPLEX(cacos)
PTXRT_TO_COMPLEX(cacosh)
PTXRT_TO_COMPLEX(casin)
PTXRT_TO_COMPLEX(casinh)
PTXRT_TO_COMPLEX(catan)
PTXRT_TO_COMPLEX(catanh)
PTXRT_TO_COMPLEX(ccos)
PTXRT_TO_COMPLEX(ccosh)
PTXRT_TO_COMPLEX(cexp)
PTXRT_TO_COMPLEX(clog)
PTXRT_TO_COMPLEX(conj)
PTXRT_TO_COMPLEX(cproj)
PTXRT_TO_COMPLEX(csin)
PTXRT_TO_COMPLEX(csinh)
PTXRT_TO_COMPLEX(csqrt)
PTXRT_TO_COMPLEX(ctan)
PTXRT_TO_COMPLEX(ctanh)

_Complex float cpowf(_Complex float z, _Complex float w) {
  return to_c(math::cpow(from_c(z), from_c(w)));
}
_Complex double cpow(_Complex double z, _Complex double w) {
  return to_c(math::cpow(from_c(z), from_c(w)));
}
_Complex long double cpowl(_Complex long double z, _Complex long double w) { return cpow(z, w); }
