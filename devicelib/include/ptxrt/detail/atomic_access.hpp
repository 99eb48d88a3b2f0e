// The instructions behind <ptxrt/atomic.hpp>.
//
// PTX has no seq_cst access. As in its atomics ABI, one is `fence.sc` and then an acquiring load,
// a relaxed store or an acquiring read-modify-write.
//
// The public functions reject bad types with a static_assert, and nothing here adds a second error.
#pragma once

#include <ptxrt/detail/memory_model.hpp>
#include <ptxrt/detail/ptx.hpp>

#include <type_traits>

#if PTXRT_CUDA

// NOLINTBEGIN(bugprone-branch-clone): the check takes all `asm` statements to be the same
namespace ptxrt::detail::atomics {

using ptx::text;

template <class T> using value = std::remove_cv_t<T>;
template <class T> using difference = std::conditional_t<std::is_pointer_v<T>, ptrdiff_t, value<T>>;
template <class T> using bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T> inline constexpr bool has_word_size = sizeof(T) == 4 || sizeof(T) == 8;
template <class T> inline constexpr bool is_integer = has_word_size<T> && std::is_integral_v<T>;
template <class T>
inline constexpr bool is_number =
    is_integer<T> || std::is_same_v<value<T>, float> || std::is_same_v<value<T>, double>;
template <class T>
inline constexpr bool is_word =
    is_number<T> || std::is_pointer_v<T> || (has_word_size<T> && std::is_enum_v<T>);
template <class T>
inline constexpr bool can_add =
    is_number<T> || (std::is_pointer_v<T> && std::is_object_v<std::remove_pointer_t<T>>);

template <class T> PTXRT_DEVICE_INLINE bits<T> to_bits(T from) {
  if constexpr (is_word<T>) {
    return __builtin_bit_cast(bits<T>, from);
  } else {
    __builtin_unreachable();
  }
}

template <class T> PTXRT_DEVICE_INLINE value<T> from_bits(bits<T> from) {
  if constexpr (is_word<T>) {
    return __builtin_bit_cast(value<T>, from);
  } else {
    __builtin_unreachable();
  }
}

PTXRT_HOST_DEVICE constexpr text name(scope which) {
  return which == scope::block ? ".cta" : which == scope::device ? ".gpu" : ".sys";
}

PTXRT_HOST_DEVICE constexpr text name(space which) {
  return which == space::global ? ".global" : which == space::shared ? ".shared" : "";
}

PTXRT_HOST_DEVICE constexpr text name(order which) {
  return which == order::relaxed   ? ".relaxed"
         : which == order::release ? ".release"
         : which == order::acq_rel ? ".acq_rel"
                                   : ".acquire";
}

/// Such as `atom.acquire.gpu.global.add.u64`, from `atom` and `.add.u`.
template <text Instruction, text Operation, order Order, scope Scope, space Space, class T>
inline constexpr text opcode = Instruction + name(Order) + name(Scope) + name(Space) + Operation +
                               (sizeof(T) == 8 ? "64" : "32");

template <order Order, scope Scope> PTXRT_DEVICE_INLINE void fence() {
  if constexpr (Order != order::relaxed) {
    static constexpr text code =
        text(Order == order::seq_cst ? "fence.sc" : "fence.acq_rel") + name(Scope);
    PTXRT_ASM(code, 0, ";", );
  }
}

/// What comes before every access: seq_cst's fence, and the object's address within its space.
template <order Order, scope Scope, space Space>
PTXRT_DEVICE_INLINE uint64_t prepare(const volatile void *object) {
  if constexpr (Order == order::seq_cst) {
    fence<Order, Scope>();
  }
  auto address = reinterpret_cast<uint64_t>(object);
  if constexpr (Space == space::global) {
    asm("cvta.to.global.u64 %0, %1;" : "=l"(address) : "l"(address));
  } else if constexpr (Space == space::shared) {
    asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(address));
  }
  return address;
}

template <order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE value<T> load(T *object) {
  static constexpr text code = opcode<"ld", ".b", Order, Scope, Space, T>;
  const uint64_t address = prepare<Order, Scope, Space>(object);
  bits<T> found = 0;
  if constexpr (sizeof(T) == 8) {
    PTXRT_ASM(code, 2, " %0, [%1];", "=l"(found), "l"(address));
  } else {
    PTXRT_ASM(code, 2, " %0, [%1];", "=r"(found), "l"(address));
  }
  return from_bits<T>(found);
}

template <order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE void store(T *object, value<T> desired) {
  static_assert(!std::is_const_v<T>, "an atomic cannot change a const object");
  constexpr order store_order = Order == order::seq_cst ? order::relaxed : Order;
  static constexpr text code = opcode<"st", ".b", store_order, Scope, Space, T>;
  const uint64_t address = prepare<Order, Scope, Space>(object);
  if constexpr (sizeof(T) == 8) {
    PTXRT_ASM(code, 2, " [%0], %1;", , "l"(address), "l"(to_bits(desired)));
  } else {
    PTXRT_ASM(code, 2, " [%0], %1;", , "l"(address), "r"(to_bits(desired)));
  }
}

/// PTX lets an untyped register hold a floating-point operand, so this serves every type.
template <text Operation, order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE value<T> update(T *object, value<T> operand) {
  static_assert(!std::is_const_v<T>, "an atomic cannot change a const object");
  static constexpr text code = opcode<"atom", Operation, Order, Scope, Space, T>;
  const uint64_t address = prepare<Order, Scope, Space>(object);
  bits<T> found = 0;
  if constexpr (sizeof(T) == 8) {
    PTXRT_ASM(code, 3, " %0, [%1], %2;", "=l"(found), "l"(address), "l"(to_bits(operand)));
  } else {
    PTXRT_ASM(code, 3, " %0, [%1], %2;", "=r"(found), "l"(address), "r"(to_bits(operand)));
  }
  return from_bits<T>(found);
}

template <order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE value<T> compare_swap(T *object, value<T> expected, value<T> desired) {
  static_assert(!std::is_const_v<T>, "an atomic cannot change a const object");
  static constexpr text code = opcode<"atom", ".cas.b", Order, Scope, Space, T>;
  const uint64_t address = prepare<Order, Scope, Space>(object);
  bits<T> found = 0;
  if constexpr (sizeof(T) == 8) {
    PTXRT_ASM(code, 4, " %0, [%1], %2, %3;", "=l"(found), "l"(address), "l"(to_bits(expected)),
              "l"(to_bits(desired)));
  } else {
    PTXRT_ASM(code, 4, " %0, [%1], %2, %3;", "=r"(found), "l"(address), "r"(to_bits(expected)),
              "r"(to_bits(desired)));
  }
  return from_bits<T>(found);
}

template <bool Negate, order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE value<T> add(T *object, difference<T> amount) {
  if constexpr (std::is_floating_point_v<T>) {
    return update<".add.f", Order, Scope, Space>(object, Negate ? -amount : amount);
  } else {
    bits<T> step = to_bits(amount);
    if constexpr (std::is_pointer_v<T> && can_add<T>) {
      step *= sizeof(std::remove_pointer_t<T>);
    }
    return update<".add.u", Order, Scope, Space>(object, from_bits<T>(Negate ? 0 - step : step));
  }
}

template <bool Largest, order Order, scope Scope, space Space, class T>
PTXRT_DEVICE_INLINE value<T> min_or_max(T *object, value<T> operand) {
  if constexpr (is_number<T> && std::is_floating_point_v<T>) {
    // PTX has no such instruction. An unchanged value is stored too, or there would be no release.
    for (value<T> seen = load<order::relaxed, Scope, Space>(object);;) {
      const value<T> result = Largest ? ptx::max(seen, operand) : ptx::min(seen, operand);
      const value<T> found = compare_swap<Order, Scope, Space>(object, seen, result);
      if (to_bits(found) == to_bits(seen)) {
        return found;
      }
      seen = found;
    }
  } else {
    static constexpr text operation =
        text(Largest ? ".max" : ".min") + (std::is_signed_v<T> ? ".s" : ".u");
    return update<operation, Order, Scope, Space>(object, operand);
  }
}

} // namespace ptxrt::detail::atomics
// NOLINTEND(bugprone-branch-clone)

#endif
