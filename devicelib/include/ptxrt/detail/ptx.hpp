// The few things that clang and nvcc spell differently. Every other instruction in these headers is
// inline PTX, which both accept.
#pragma once

#include <ptxrt/detail/compiler.hpp>

#if PTXRT_CUDA

namespace ptxrt::detail::ptx {

/// An opcode that is put together at compile time.
struct text {
  char chars[64] = {};
  size_t length = 0;

  // NOLINTNEXTLINE(*-explicit-constructor): literals convert
  PTXRT_HOST_DEVICE constexpr text(const char *from) {
    for (; *from != 0; ++from) {
      chars[length++] = *from;
    }
  }
  PTXRT_HOST_DEVICE constexpr text operator+(const text &tail) const {
    text whole = *this;
    for (size_t i = 0; i < tail.length; ++i) {
      whole.chars[whole.length++] = tail.chars[i];
    }
    return whole;
  }
  PTXRT_HOST_DEVICE constexpr const char *data() const { return chars; }
  PTXRT_HOST_DEVICE constexpr size_t size() const { return length; }
};

// PTXRT_ASM(opcode, count, operands, output, inputs...) is one instruction that no memory access
// moves across. `opcode` is a constant `text`, and `count` the number of outputs and inputs.
//
// PTXRT_INDEX(name, variable, axis) reads an index register in the way that the optimiser knows.
#ifdef __NVCC__

#define PTXRT_ASM(opcode, count, operands, output, ...)                                            \
  asm volatile("%" #count operands                                                                 \
               : output                                                                            \
               : __VA_ARGS__ __VA_OPT__(, ) "C"(::ptxrt::detail::ptx::char_array<opcode>::chars)   \
               : "memory")
#define PTXRT_INDEX(name, variable, axis) (::variable.axis)

template <size_t... At> struct indices {};
template <size_t Count, size_t... At>
struct make_indices : make_indices<Count - 1, Count - 1, At...> {};
template <size_t... At> struct make_indices<0, At...> {
  using type = indices<At...>;
};

/// nvcc's "C" constraint takes only a whole array that has a name.
template <text Text, class = typename make_indices<Text.length>::type> struct char_array;
template <text Text, size_t... At> struct char_array<Text, indices<At...>> {
  static constexpr char chars[] = {Text.chars[At]..., 0};
};

PTXRT_DEVICE_INLINE uint32_t count_ones(uint32_t bits) {
  return static_cast<uint32_t>(__popc(bits));
}
PTXRT_DEVICE_INLINE uint32_t lowest_one(uint32_t bits) {
  return static_cast<uint32_t>(__clz(__brev(bits)));
}
PTXRT_DEVICE_INLINE uint32_t highest_one(uint32_t bits) {
  return static_cast<uint32_t>(31 - __clz(bits));
}
PTXRT_DEVICE_INLINE float min(float a, float b) { return fminf(a, b); }
PTXRT_DEVICE_INLINE float max(float a, float b) { return fmaxf(a, b); }
PTXRT_DEVICE_INLINE double min(double a, double b) { return fmin(a, b); }
PTXRT_DEVICE_INLINE double max(double a, double b) { return fmax(a, b); }
PTXRT_DEVICE_INLINE bool in_global(const void *pointer) { return __isGlobal(pointer) != 0; }
PTXRT_DEVICE_INLINE bool in_shared(const void *pointer) { return __isShared(pointer) != 0; }
PTXRT_DEVICE_INLINE bool in_constant(const void *pointer) { return __isConstant(pointer) != 0; }
PTXRT_DEVICE_INLINE bool in_local(const void *pointer) { return __isLocal(pointer) != 0; }
PTXRT_DEVICE_INLINE uint32_t lane() {
  uint32_t id = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));
  return id;
}
[[noreturn]] PTXRT_DEVICE_INLINE void trap() {
  __trap();
  __builtin_unreachable();
}

#else

#define PTXRT_ASM(opcode, count, operands, output, ...)                                            \
  asm volatile(((opcode) + (operands)) : output : __VA_ARGS__ : "memory")
#define PTXRT_INDEX(name, variable, axis)                                                          \
  static_cast<uint32_t>(__nvvm_read_ptx_sreg_##name##_##axis())

PTXRT_DEVICE_INLINE uint32_t count_ones(uint32_t bits) {
  return static_cast<uint32_t>(__builtin_popcount(bits));
}
PTXRT_DEVICE_INLINE uint32_t lowest_one(uint32_t bits) {
  return static_cast<uint32_t>(__builtin_ctz(bits));
}
PTXRT_DEVICE_INLINE uint32_t highest_one(uint32_t bits) {
  return static_cast<uint32_t>(31 - __builtin_clz(bits));
}
PTXRT_DEVICE_INLINE float min(float a, float b) { return __builtin_fminf(a, b); }
PTXRT_DEVICE_INLINE float max(float a, float b) { return __builtin_fmaxf(a, b); }
PTXRT_DEVICE_INLINE double min(double a, double b) { return __builtin_fmin(a, b); }
PTXRT_DEVICE_INLINE double max(double a, double b) { return __builtin_fmax(a, b); }
PTXRT_DEVICE_INLINE bool in_global(const void *pointer) { return __nvvm_isspacep_global(pointer); }
PTXRT_DEVICE_INLINE bool in_shared(const void *pointer) { return __nvvm_isspacep_shared(pointer); }
PTXRT_DEVICE_INLINE bool in_constant(const void *pointer) { return __nvvm_isspacep_const(pointer); }
PTXRT_DEVICE_INLINE bool in_local(const void *pointer) { return __nvvm_isspacep_local(pointer); }
PTXRT_DEVICE_INLINE uint32_t lane() { return static_cast<uint32_t>(__nvvm_read_ptx_sreg_laneid()); }
[[noreturn]] PTXRT_DEVICE_INLINE void trap() { __builtin_trap(); }

#endif

} // namespace ptxrt::detail::ptx

#endif
