/* newlib's reduction of huge float angles, and its polynomials. */
#include <libm/common/sincosf.h>

/* The sine of |x| plus `quarter_turns` right angles. */
float newlib_huge_sine(float x, int quarter_turns) {
  int quadrant = 0;
  const double angle = reduce_large(asuint(x), &quadrant);
  quadrant += quarter_turns;
  const float size = sinf_poly(angle, angle * angle, &__sincosf_table[0], quadrant);
  return !__builtin_isfinite(x) ? NAN : quadrant & 2 ? -size : size;
}
