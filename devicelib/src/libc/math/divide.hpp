// Division for libclc's functions; see adapt_libclc.cmake. IEEE division brings a routine of a
// hundred instructions for denormals, zeros and infinities, by which they do not divide.
//
// The last step corrects the quotient by its exact residual. So the result is all but correctly
// rounded, whichever approximate reciprocal the hardware gives.
#pragma once

extern "C" float divide_float(float dividend, float divisor) {
  const float reciprocal = __nvvm_rcp_approx_ftz_f(divisor);
  const float quotient = dividend * reciprocal;
  return __builtin_fmaf(-__builtin_fmaf(divisor, quotient, -dividend), reciprocal, quotient);
}

extern "C" double divide_double(double dividend, double divisor) {
  // The instruction gives 20 bits, and one step of third order triples them.
  const double coarse = __nvvm_rcp_approx_ftz_d(divisor);
  const double error = __builtin_fma(-divisor, coarse, 1);
  const double reciprocal = __builtin_fma(coarse, __builtin_fma(error, error, error), coarse);
  const double quotient = dividend * reciprocal;
  return __builtin_fma(-__builtin_fma(divisor, quotient, -dividend), reciprocal, quotient);
}
