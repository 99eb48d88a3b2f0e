// Direct, indirect, virtual and recursive calls, structs by value, and switch tables.
// RUN: %on_host > %t.expected
// RUN: %every_build %s --stack 16K | diff %t.expected -
#include <stdio.h>

#define OUTLINE __device__ __attribute__((noinline))

__device__ volatile int three = 3;

struct mixed {
  char tag;
  double weight;
  short parts[5];
};

OUTLINE mixed scaled(mixed value, signed char factor, bool negates) {
  value.parts[three] *= factor;
  value.weight = negates ? -value.weight : value.weight;
  return value;
}

OUTLINE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

OUTLINE int chain(const int *outer, int depth) {
  const int mine[2] = {outer[0] + outer[1], outer[0]};
  return depth == 0 ? mine[0] : chain(mine, depth - 1) - mine[1];
}

OUTLINE long twice(long x) { return 2 * x; }
OUTLINE long square(long x) { return x * x; }
__device__ long (*table[])(long) = {twice, square};

struct shape {
  __device__ virtual int corners() const = 0;
};
struct triangle : shape {
  __device__ int corners() const override { return 3; }
};
struct polygon : shape {
  int sides = 9;
  __device__ int corners() const override { return sides; }
};
OUTLINE int corners_of(const shape &any) { return any.corners(); }

OUTLINE int choose(int which, int x) {
  switch (which) {
  case 0:
    return x + 1;
  case 1:
    return x * x;
  case 2:
    return fibonacci(x);
  case 3:
    return x << 4;
  case 4:
    return -x;
  case 5:
    return x / 2;
  case 7:
    return x ^ 5;
  case 8:
    return static_cast<int>(twice(x));
  default:
    return 0;
  }
}

extern "C" __global__ void test() {
  const mixed before = {'m', 1.5, {1, 2, 3, 4, 5}};
  const mixed after = scaled(before, -three, three == 3);
  printf("%c %g %d, was %d\n", after.tag, after.weight, after.parts[3], before.parts[three]);

  const int seed[2] = {three, 1};
  printf("%d %d\n", fibonacci(5 * three), chain(seed, 4 * three));
  printf("%ld %ld\n", table[three - 3](21), table[three - 2](1L << 20));
  printf("%d %d\n", corners_of(triangle()), corners_of(polygon()));
  for (int which = -1; which < 10; ++which) {
    printf("case %d: %d\n", which, choose(which, three + 4));
  }
}
