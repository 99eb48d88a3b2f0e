// IEEE arithmetic and conversions give what the same source gives on the host, to the bit.
// RUN: %on_host > %t.expected
// RUN: %every_build --no-fast-math %s | diff %t.expected -
#include "Inputs/digest.hpp"

constexpr int count = 14;
__device__ volatile double edges[count] = {0.0,
                                           -0.0,
                                           1.0,
                                           -2.5,
                                           3.5,
                                           0.1,
                                           1e-40,
                                           -1e-310,
                                           16777217.0,
                                           3e38,
                                           -1e300,
                                           2147483000.5,
                                           __builtin_huge_val(),
                                           __builtin_nan("")};

__device__ float fused(float a, float b, float c) { return fmaf(a, b, c); }
__device__ double fused(double a, double b, double c) { return fma(a, b, c); }

template <class T> __device__ void check(const char *type) {
  digest basic, roots, rounding, order, casts;
  for (int pair = 0; pair < count * count; ++pair) {
    const T a = static_cast<T>(edges[pair / count]);
    const T b = static_cast<T>(edges[pair % count]);
    basic.add(a + b);
    basic.add(a - b);
    basic.add(a * b);
    basic.add(a / b);
    basic.add(fused(a, b, -a));
    roots.add(sqrt(a));
    roots.add(1 / a);
    rounding.add(floor(a));
    rounding.add(ceil(a));
    rounding.add(trunc(a));
    rounding.add(rint(a));
    rounding.add(round(a));
    order.add((a < b) + 2 * (a >= b) + 4 * (a != b) + 8 * !(a > b));
    order.add(fabs(fmin(a, b)));
    order.add(fabs(fmax(a, b)));
    order.add(copysign(a, T(pair % 2 - 0.5)));
    if (fabs(a) < T(0x1p31)) {
      casts.add(static_cast<int>(a));
      casts.add(static_cast<long long>(a));
      casts.add(static_cast<unsigned>(fabs(a)));
    }
    casts.add(static_cast<T>(pair * 0x9E3779B97F4A7C15));
    casts.add(static_cast<T>(static_cast<int>(pair * 0x9E3779B9U)));
  }
  basic.print(type, "+ - * / fma");
  roots.print(type, "sqrt rcp");
  rounding.print(type, "rounding");
  order.print(type, "comparisons");
  casts.print(type, "casts");
}

extern "C" __global__ void test() {
  check<float>("f32");
  check<double>("f64");
}
