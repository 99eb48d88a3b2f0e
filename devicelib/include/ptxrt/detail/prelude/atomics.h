// CUDA's atomics, which are relaxed, and have device scope unless the name says otherwise.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>
#include <ptxrt/ptxrt.h>

namespace ptxrt::prelude {
/// Keeps an operand out of deduction, so that `atomicAdd(&unsigned_count, 1)` converts it.
template <class T> struct operand {
  using type = T;
};
} // namespace ptxrt::prelude

#define PTXRT_ATOMIC(name, builtin)                                                                \
  template <class T>                                                                               \
  PTXRT_INTRINSIC T name(T *address, typename ptxrt::prelude::operand<T>::type value) {            \
    return builtin(address, value, __ATOMIC_RELAXED);                                              \
  }

PTXRT_ATOMIC(atomicAdd, __atomic_fetch_add)
PTXRT_ATOMIC(atomicSub, __atomic_fetch_sub)
PTXRT_ATOMIC(atomicMin, __atomic_fetch_min)
PTXRT_ATOMIC(atomicMax, __atomic_fetch_max)
PTXRT_ATOMIC(atomicAnd, __atomic_fetch_and)
PTXRT_ATOMIC(atomicOr, __atomic_fetch_or)
PTXRT_ATOMIC(atomicXor, __atomic_fetch_xor)
PTXRT_ATOMIC(atomicExch, __atomic_exchange_n)
#undef PTXRT_ATOMIC

PTXRT_INTRINSIC float atomicExch(float *address, float value) {
  return __builtin_bit_cast(
      float, atomicExch(reinterpret_cast<int *>(address), __builtin_bit_cast(int, value)));
}

template <class T>
PTXRT_INTRINSIC T atomicCAS(T *address, typename ptxrt::prelude::operand<T>::type expected,
                            typename ptxrt::prelude::operand<T>::type desired) {
  __scoped_atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return expected;
}

PTXRT_INTRINSIC unsigned atomicInc(unsigned *address, unsigned limit) {
  return __nvvm_atom_inc_gen_ui(address, limit);
}

PTXRT_INTRINSIC unsigned atomicDec(unsigned *address, unsigned limit) {
  return __nvvm_atom_dec_gen_ui(address, limit);
}

// The back end drops a builtin's scope, so these go through the C ABI. They are not built on
// <ptxrt/atomic.hpp>, which would bind every .cu file to C++20 and slow its compile.

#define PTXRT_SCOPED(name, T, function, Abi)                                                       \
  PTXRT_INTRINSIC T name##_block(T *address, T value) {                                            \
    return function(reinterpret_cast<Abi *>(address), value, PTXRT_ORDER_RELAXED,                  \
                    PTXRT_SCOPE_BLOCK);                                                            \
  }                                                                                                \
  PTXRT_INTRINSIC T name##_system(T *address, T value) {                                           \
    return function(reinterpret_cast<Abi *>(address), value, PTXRT_ORDER_RELAXED,                  \
                    PTXRT_SCOPE_SYSTEM);                                                           \
  }

#define PTXRT_SCOPED_NUMBER(T, t, Abi)                                                             \
  PTXRT_SCOPED(atomicAdd, T, ptxrt_atomic_add_##t, Abi)                                            \
  PTXRT_SCOPED(atomicExch, T, ptxrt_atomic_exchange_##t, Abi)

#define PTXRT_SCOPED_INTEGER(T, t, Abi)                                                            \
  PTXRT_SCOPED_NUMBER(T, t, Abi)                                                                   \
  PTXRT_SCOPED(atomicSub, T, ptxrt_atomic_sub_##t, Abi)                                            \
  PTXRT_SCOPED(atomicMin, T, ptxrt_atomic_min_##t, Abi)                                            \
  PTXRT_SCOPED(atomicMax, T, ptxrt_atomic_max_##t, Abi)                                            \
  PTXRT_SCOPED(atomicAnd, T, ptxrt_atomic_and_##t, Abi)                                            \
  PTXRT_SCOPED(atomicOr, T, ptxrt_atomic_or_##t, Abi)                                              \
  PTXRT_SCOPED(atomicXor, T, ptxrt_atomic_xor_##t, Abi)                                            \
  PTXRT_INTRINSIC T atomicCAS_block(T *address, T expected, T desired) {                           \
    return ptxrt_atomic_cas_##t(reinterpret_cast<Abi *>(address), expected, desired,               \
                                PTXRT_ORDER_RELAXED, PTXRT_SCOPE_BLOCK);                           \
  }                                                                                                \
  PTXRT_INTRINSIC T atomicCAS_system(T *address, T expected, T desired) {                          \
    return ptxrt_atomic_cas_##t(reinterpret_cast<Abi *>(address), expected, desired,               \
                                PTXRT_ORDER_RELAXED, PTXRT_SCOPE_SYSTEM);                          \
  }

PTXRT_SCOPED_INTEGER(int, i32, int32_t)
PTXRT_SCOPED_INTEGER(unsigned, u32, uint32_t)
PTXRT_SCOPED_INTEGER(long long, i64, int64_t)
PTXRT_SCOPED_INTEGER(unsigned long long, u64, uint64_t)
PTXRT_SCOPED_NUMBER(float, f32, float)
PTXRT_SCOPED_NUMBER(double, f64, double)
#undef PTXRT_SCOPED_INTEGER
#undef PTXRT_SCOPED_NUMBER
#undef PTXRT_SCOPED

#define PTXRT_WRAPPING(name, opcode)                                                               \
  PTXRT_INTRINSIC unsigned name(unsigned *address, unsigned limit) {                               \
    asm volatile(opcode ".u32 %0, [%1], %0;" : "+r"(limit) : "l"(address) : "memory");             \
    return limit;                                                                                  \
  }

PTXRT_WRAPPING(atomicInc_block, "atom.relaxed.cta.inc")
PTXRT_WRAPPING(atomicDec_block, "atom.relaxed.cta.dec")
PTXRT_WRAPPING(atomicInc_system, "atom.relaxed.sys.inc")
PTXRT_WRAPPING(atomicDec_system, "atom.relaxed.sys.dec")
#undef PTXRT_WRAPPING
