// Loads through the read-only cache, and addresses within a state space, as inline PTX needs them.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>
#include <stddef.h>

// These are templates, so that a program's own definitions win.
#define PTXRT_SPACE(name, number)                                                                  \
  template <class = void> PTXRT_INTRINSIC size_t __cvta_generic_to_##name(const void *pointer) {   \
    return (size_t)(const __attribute__((address_space(number))) void *)pointer;                   \
  }                                                                                                \
  template <class = void> PTXRT_INTRINSIC void *__cvta_##name##_to_generic(size_t address) {       \
    return (void *)(__attribute__((address_space(number))) void *)address;                         \
  }
PTXRT_SPACE(global, 1)
PTXRT_SPACE(shared, 3)
PTXRT_SPACE(constant, 4)
PTXRT_SPACE(local, 5)
#undef PTXRT_SPACE

namespace ptxrt::prelude {

/// CUDA has `__ldg` only for what one instruction can load. Any other type gets plain loads.
template <class T, size_t Size, bool IsTrivial> struct cached {
  static PTXRT_INTRINSIC T load(const T *address) { return *address; }
};

#define PTXRT_CACHED(size, word, suffix)                                                           \
  template <class T> struct cached<T, size, true> {                                                \
    static PTXRT_INTRINSIC T load(const T *address) {                                              \
      return __builtin_bit_cast(T, __nvvm_ldg_##suffix((const word *)address));                    \
    }                                                                                              \
  };
PTXRT_CACHED(1, unsigned char, uc)
PTXRT_CACHED(2, unsigned short, us)
PTXRT_CACHED(4, unsigned, ui)
PTXRT_CACHED(8, unsigned long long, ull)
#undef PTXRT_CACHED

/// The optimiser splits the vector builtins' loads, and then forgets that they are cached.
template <class T> struct cached<T, 16, true> {
  static PTXRT_INTRINSIC T load(const T *address) {
    unsigned long long halves[2];
    asm volatile("ld.global.nc.v2.b64 {%0, %1}, [%2];"
                 : "=l"(halves[0]), "=l"(halves[1])
                 : "l"(__cvta_generic_to_global((const void *)address)));
    return __builtin_bit_cast(T, halves);
  }
};

} // namespace ptxrt::prelude

template <class T> PTXRT_INTRINSIC T __ldg(const T *address) {
  constexpr size_t size = sizeof(T) == alignof(T) ? sizeof(T) : 0;
  return ptxrt::prelude::cached<T, size, __is_trivially_copyable(T)>::load(address);
}
