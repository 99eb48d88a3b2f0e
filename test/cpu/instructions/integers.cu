// Integer arithmetic of every width gives what the same source gives on the host.
// RUN: %on_host > %t.expected
// RUN: %every_build %s | diff %t.expected -
#include "Inputs/digest.hpp"

constexpr int count = 12;
__device__ volatile long long edges[count] = {0,
                                              1,
                                              -1,
                                              7,
                                              -128,
                                              255,
                                              32767,
                                              -2147483648LL,
                                              4294967295,
                                              0x123456789ABCDEF,
                                              -0x7FFFFFFFFFFFFFFF - 1,
                                              -987654321987};

template <class T> __device__ T edge(int index) {
  return static_cast<T>(static_cast<unsigned __int128>(edges[index * 5 % count]) << 64 |
                        static_cast<unsigned long long>(edges[index]));
}

/// `U` is unsigned and at least as wide as `T` and int, so that its arithmetic wraps.
template <class T, class U> __device__ void check(const char *type) {
  constexpr int width = sizeof(T) * 8;
  digest sums, products, quotients, shifts, logic, order, casts;
  for (int pair = 0; pair < count * count; ++pair) {
    const T a = edge<T>(pair / count);
    const T b = edge<T>(pair % count);
    sums.add(T(U(a) + U(b)));
    sums.add(T(U(a) - U(b)));
    products.add(T(U(a) * U(b) + U(a)));
    if (b != 0 && b != T(-1)) {
      quotients.add(T(a / b));
      quotients.add(T(a % b));
    }
    quotients.add(T(a / 10));
    shifts.add(T(U(a) << pair % width));
    shifts.add(T(a >> pair % width));
    logic.add(T((a & ~b) ^ ((a >> 3 & 31) | b)));
    order.add(a < b ? a : b);
    order.add((a >= b) + 2 * (a == b));
    casts.add(static_cast<long long>(a) ^ static_cast<signed char>(b));
  }
  sums.print(type, "+ -");
  products.print(type, "*");
  quotients.print(type, "/ %");
  shifts.print(type, "<< >>");
  logic.print(type, "& | ^");
  order.print(type, "< >= ==");
  casts.print(type, "casts");
}

extern "C" __global__ void test() {
  check<signed char, unsigned>("i8");
  check<unsigned char, unsigned>("u8");
  check<short, unsigned>("i16");
  check<unsigned short, unsigned>("u16");
  check<int, unsigned>("i32");
  check<unsigned, unsigned>("u32");
  check<long long, unsigned long long>("i64");
  check<unsigned long long, unsigned long long>("u64");
  check<__int128, unsigned __int128>("i128");
  check<unsigned __int128, unsigned __int128>("u128");
}
