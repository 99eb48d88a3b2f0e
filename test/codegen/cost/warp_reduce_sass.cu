// With a constant full mask, a reduction takes no more instructions or registers than a butterfly.
// REQUIRES: nvcc, cuobjdump
// DEFINE: %{compare} = %cuobjdump -sass -res-usage %t.cubin | %python %S/Inputs/compare_with_reference.py 6
// RUN: for arch in sm_75 sm_90; do \
// RUN:   %ptxrt compile %s --arch $arch -o - | %ptxas -arch=$arch -o %t.cubin - && %{compare} && \
// RUN:   %nvcc -std=c++20 -arch=$arch -cubin -I%include %s -o %t.cubin && %{compare} || exit 1; done
#include <ptxrt/warp.hpp>

template <class T, class Op> __device__ T butterfly(T value, Op operation) {
#pragma unroll
  for (int distance = 16; distance != 0; distance /= 2) {
    value = operation(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PAIR(name, T, operation, by_hand)                                                          \
  PTXRT_KERNEL void ours_##name(T *cells) {                                                        \
    cells[threadIdx.x] = ptxrt::warp_reduce(ptxrt::full_mask, cells[threadIdx.x], operation);      \
  }                                                                                                \
  PTXRT_KERNEL void reference_##name(T *cells) {                                                   \
    cells[threadIdx.x] = butterfly(cells[threadIdx.x], [](T a, T b) { return by_hand; });          \
  }
// NOLINTEND(bugprone-macro-parentheses)

PAIR(add_int, int, ptxrt::op::add{}, a + b)
PAIR(max_unsigned, unsigned, ptxrt::op::max{}, max(a, b))
PAIR(xor_long, long long, ptxrt::op::bit_xor{}, a ^ b)
PAIR(add_float, float, ptxrt::op::add{}, a + b)
PAIR(min_float, float, ptxrt::op::min{}, fminf(a, b))
PAIR(add_double, double, ptxrt::op::add{}, a + b)

#ifndef __NVCC__
PAIR(own_operation, float, [](float a, float b) { return a * b; }, (a * b))
#endif
