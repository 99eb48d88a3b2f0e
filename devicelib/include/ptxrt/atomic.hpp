// Fences and atomics with an order and a scope, on plain objects in global or shared memory.
//
//   ptxrt::atomic_store<ptxrt::order::release>(&ready, 1);
//   ptxrt::atomic_add<ptxrt::order::relaxed, ptxrt::scope::block>(&bins[i], 1);
//
// They are inline PTX because LLVM's NVPTX back end drops the order and the scope of a
// read-modify-write. Each read-modify-write returns the value that it found.
#pragma once

#include <ptxrt/detail/atomic_access.hpp>
#include <ptxrt/detail/memory_model.hpp>

#if PTXRT_CUDA

namespace ptxrt {

template <order Order = order::seq_cst, scope Scope = scope::device>
PTXRT_DEVICE_INLINE void fence() {
  detail::atomics::fence<Order, Scope>();
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_load(T *address) {
  static_assert(Order != order::release && Order != order::acq_rel,
                "an atomic load's order must be relaxed, acquire or seq_cst");
  static_assert(detail::atomics::is_word<T>,
                "an atomic takes a 32- or 64-bit number, enum or pointer");
  return detail::atomics::load<Order, Scope, Space>(address);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE void atomic_store(T *address, detail::atomics::value<T> value) {
  static_assert(Order != order::acquire && Order != order::acq_rel,
                "an atomic store's order must be relaxed, release or seq_cst");
  static_assert(detail::atomics::is_word<T>,
                "an atomic takes a 32- or 64-bit number, enum or pointer");
  detail::atomics::store<Order, Scope, Space>(address, value);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_exchange(T *address,
                                                              detail::atomics::value<T> value) {
  static_assert(detail::atomics::is_word<T>,
                "an atomic takes a 32- or 64-bit number, enum or pointer");
  return detail::atomics::update<".exch.b", Order, Scope, Space>(address, value);
}

/// Stores `desired` if it finds the bits of `expected`. It never fails spuriously.
template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T>
atomic_cas(T *address, detail::atomics::value<T> expected, detail::atomics::value<T> desired) {
  static_assert(detail::atomics::is_word<T>,
                "an atomic takes a 32- or 64-bit number, enum or pointer");
  return detail::atomics::compare_swap<Order, Scope, Space>(address, expected, desired);
}

/// `atomic_cas` for loops: tells whether it stored, and leaves what it found in `expected`.
template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE bool atomic_compare_exchange(T *address, detail::atomics::value<T> &expected,
                                                 detail::atomics::value<T> desired) {
  const auto wanted = detail::atomics::to_bits(expected);
  expected = atomic_cas<Order, Scope, Space>(address, expected, desired);
  return detail::atomics::to_bits(expected) == wanted;
}

/// A pointer moves by elements. PTX may flush subnormal `float`s to zero.
template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_add(T *address,
                                                         detail::atomics::difference<T> amount) {
  static_assert(detail::atomics::can_add<T>,
                "atomic_add takes a 32- or 64-bit number, or a pointer to an object");
  return detail::atomics::add<false, Order, Scope, Space>(address, amount);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_sub(T *address,
                                                         detail::atomics::difference<T> amount) {
  static_assert(detail::atomics::can_add<T>,
                "atomic_sub takes a 32- or 64-bit number, or a pointer to an object");
  return detail::atomics::add<true, Order, Scope, Space>(address, amount);
}

/// As in `fmin`, a NaN is ignored unless both values are NaN.
template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_min(T *address,
                                                         detail::atomics::value<T> value) {
  static_assert(detail::atomics::is_number<T>, "atomic_min takes a 32- or 64-bit number");
  return detail::atomics::min_or_max<false, Order, Scope, Space>(address, value);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_max(T *address,
                                                         detail::atomics::value<T> value) {
  static_assert(detail::atomics::is_number<T>, "atomic_max takes a 32- or 64-bit number");
  return detail::atomics::min_or_max<true, Order, Scope, Space>(address, value);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_and(T *address,
                                                         detail::atomics::value<T> bits) {
  static_assert(detail::atomics::is_integer<T>, "atomic_and takes a 32- or 64-bit integer");
  return detail::atomics::update<".and.b", Order, Scope, Space>(address, bits);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_or(T *address,
                                                        detail::atomics::value<T> bits) {
  static_assert(detail::atomics::is_integer<T>, "atomic_or takes a 32- or 64-bit integer");
  return detail::atomics::update<".or.b", Order, Scope, Space>(address, bits);
}

template <order Order = order::seq_cst, scope Scope = scope::device, space Space = space::generic,
          class T>
PTXRT_DEVICE_INLINE detail::atomics::value<T> atomic_xor(T *address,
                                                         detail::atomics::value<T> bits) {
  static_assert(detail::atomics::is_integer<T>, "atomic_xor takes a 32- or 64-bit integer");
  return detail::atomics::update<".xor.b", Order, Scope, Space>(address, bits);
}

} // namespace ptxrt

#endif
