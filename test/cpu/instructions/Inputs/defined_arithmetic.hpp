// Operations that are defined for all operands, and alike on the host and the device.
#pragma once

#ifndef __CUDACC__
#include <math.h>
#include <string.h>

#define __global__
#define __device__

struct thread_index {
  unsigned x;
} threadIdx;

inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __clzll(unsigned long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
#endif

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using i128 = __int128;
using u128 = unsigned __int128;
using f32 = float;
using f64 = double;

template <class T> __device__ T from_bits(u128 bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// The host and a GPU make different NaNs, so all count as one.
template <class T> __device__ u128 to_bits(T value) {
  u128 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return value == value ? bits : 1;
}

template <class T> __device__ T divisor(T dividend, T wanted) {
  const bool overflows = wanted == T(-1) && dividend == T(u128(1) << (8 * sizeof(T) - 1));
  return wanted == 0 || overflows ? 1 : wanted;
}

template <class T> __device__ T quotient(T a, T b) { return a / divisor(a, b); }
template <class T> __device__ T modulo(T a, T b) { return a % divisor(a, b); }
template <class T> __device__ T smaller(T a, T b) { return a < b ? a : b; }
template <class T> __device__ T larger(T a, T b) { return a > b ? a : b; }

template <class T> __device__ T rotate(T value, unsigned count) {
  constexpr unsigned mask = 8 * sizeof(T) - 1;
  return value << (count & mask) | value >> (-count & mask);
}

template <class T, class F> __device__ T to_integer(F value, F lowest, F limit) {
  return value >= lowest && value < limit ? T(value) : T(7);
}
