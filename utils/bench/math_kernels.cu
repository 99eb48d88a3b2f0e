// The kernels of math_counts.py. Each loads its operands, calls one function, and stores the
// result.
// NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type
#define KERNEL(name, real, result)                                                                 \
  extern "C" __global__ void call_##name(real *values) {                                           \
    const real x = values[threadIdx.x];                                                            \
    [[maybe_unused]] const real y = values[threadIdx.x + 1024];                                    \
    values[threadIdx.x] = result;                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

KERNEL(sinf, float, sinf(x))
KERNEL(cosf, float, cosf(x))
KERNEL(expf, float, expf(x))
KERNEL(logf, float, logf(x))
KERNEL(powf, float, powf(x, y))
KERNEL(sin, double, sin(x))
KERNEL(cos, double, cos(x))
KERNEL(exp, double, exp(x))
KERNEL(log, double, log(x))
KERNEL(pow, double, pow(x, y))
