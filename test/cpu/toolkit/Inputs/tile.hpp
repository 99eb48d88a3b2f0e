// Gives a kernel random inputs, and prints its results for check_tiles.py to judge. Each result
// comes with a model: a Python expression for the whole list of results, where `x` is the inputs.
#pragma once

#include <cuda_fp16.h>
#include <stdio.h>

/// Has uninitialised padding. Its sum is not commutative, and its order has ties.
struct pair {
  char key;
  int value;

  pair() = default;
  __device__ explicit pair(double number)
      : key(static_cast<int>(number) >> 24), value(static_cast<int>(number) & 0xFFFFFF) {}
  __device__ pair(char first, int second) : key(first), value(second) {}
  __device__ explicit operator double() const { return (key << 24) + value; }
  __device__ pair operator+(const pair &other) const { return {key, value + other.value}; }
  __device__ bool operator<(const pair &other) const { return key < other.key; }
};

using u8 = unsigned char;
using i64 = long long;

/// The row of `inputs`, in the order of KINDS in reference_models/tiles.py.
template <class T> constexpr int kind = -1;
template <> inline constexpr int kind<u8> = 0;
template <> inline constexpr int kind<short> = 1;
template <> inline constexpr int kind<int> = 2;
template <> inline constexpr int kind<unsigned> = 3;
template <> inline constexpr int kind<i64> = 4;
template <> inline constexpr int kind<__half> = 5;
template <> inline constexpr int kind<float> = 6;
template <> inline constexpr int kind<double> = 7;
template <> inline constexpr int kind<pair> = 8;

__device__ double inputs[9][2048]; // NOLINT(misc-definitions-in-headers)

inline __device__ __noinline__ void report(const char *model, int group, int index, double value) {
  printf("%d %d %.17g %s\n", group, index, value, model);
}

/// The inputs of one group of `Width` threads. Every thread of the block must construct it, once.
template <class T, int Width, int Items = 1> struct tile {
  static constexpr int size = Width * Items;
  const int lane = threadIdx.x % Width;
  const int group = threadIdx.x / Width;
  /// The size of a partial tile. gridDim keeps it from the compiler.
  const int valid = size * 2 / 3 + gridDim.x;

  __device__ tile() {
    if (threadIdx.x == 0) {
      printf("kernel %d %d %d %d\n", kind<T>, Width, Items, valid);
    }
    __syncthreads();
  }

  __device__ T operator[](int index) const {
    return static_cast<T>(inputs[kind<T>][group * size + index]);
  }

  /// Leaves the items from `count` on uninitialised.
  __device__ void load(T (&items)[Items], int count = size) const {
    for (int i = 0; i < Items; ++i) {
      if (lane * Items + i < count) {
        items[i] = (*this)[lane * Items + i];
      }
    }
  }

  template <class U> __device__ void expect_at(const char *model, int index, U value) const {
    report(model, group, index, static_cast<double>(value));
  }

  template <class U> __device__ void expect_each(const char *model, U value) const {
    expect_at(model, lane, value);
  }

  template <class U> __device__ void expect_first(const char *model, U value) const {
    if (lane == 0) {
      expect_at(model, 0, value);
    }
  }

  template <class U>
  __device__ void expect_blocked(const char *model, U (&items)[Items], int count = size) const {
    for (int i = 0; i < Items; ++i) {
      if (lane * Items + i < count) {
        expect_at(model, lane * Items + i, items[i]);
      }
    }
  }

  template <class U>
  __device__ void expect_striped(const char *model, U (&items)[Items], int count = size) const {
    for (int i = 0; i < Items; ++i) {
      if (i * Width + lane < count) {
        expect_at(model, i * Width + lane, items[i]);
      }
    }
  }
};

struct add {
  template <class T> __device__ T operator()(const T &a, const T &b) const { return a + b; }
};

struct less {
  template <class T> __device__ bool operator()(const T &a, const T &b) const { return a < b; }
};
