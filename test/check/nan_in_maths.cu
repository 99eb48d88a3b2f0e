// To `--find-nan`, a maths function is one operation. C's Annex F says which operands give a NaN.
// RUN: %run %s --no-toolkit --find-nan --arg list:f32:-inf,1,inf,0,0,0 2>&1 | not grep .
// DEFINE: %{finds} = --find-nan --arg list:f32:-inf,-1,inf,0,0,0 2>&1 \
// DEFINE:   | FileCheck %s --implicit-check-not "a NaN is"
// RUN: %exits 1 %run %s --no-toolkit %{finds}
// RUN: %if nvcc %{ %exits 1 %run %s --compiler clang %{finds} %}

extern "C" __global__ void softmax(float *values) {
  const float masked = values[0];
  const float own = values[1];
  const float huge = values[2];
  // Each of these makes a NaN on its way, in one library or the other.
  values[0] = expf(masked) + tanhf(huge) + acosf(own) + static_cast<float>(exp(double{masked}));
  // CHECK: a NaN is made from the operand -1{{$}}
  // CHECK: at {{.*}}nan_in_maths.cu:[[@LINE+1]]
  values[1] = logf(own);
  // CHECK: a NaN is made from the operands -1, 0.5{{$}}
  values[2] = static_cast<float>(pow(double{own}, 0.5));
  values[3] = own > 0 ? sqrtf(own) : 0;
  values[4] = own > 0 ? logf(own) : 0;
  values[5] = own > 0 ? sqrtf(own) + 1 : 1;
}
