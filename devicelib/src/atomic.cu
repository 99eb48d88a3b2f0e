// The C forms of <ptxrt/atomic.hpp>. Each chooses among all its orders and scopes, and the choice
// folds away once it is inlined with constants.
#include <ptxrt/atomic.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>

using namespace ptxrt;

namespace {

/// Calls `action<Order, Scope>()` with the order that is wanted, or seq_cst if it is not listed.
template <scope Scope, order First, order... Rest, class Action>
PTXRT_DEVICE_INLINE auto choose_order(int wanted, Action action) {
  if (wanted == static_cast<int>(First)) {
    return action.template operator()<First, Scope>();
  }
  if constexpr (sizeof...(Rest) != 0) {
    return choose_order<Scope, Rest...>(wanted, action);
  } else {
    return action.template operator()<order::seq_cst, Scope>();
  }
}

template <order... Orders, class Action>
PTXRT_DEVICE_INLINE auto choose_among(int wanted_order, int wanted_scope, Action action) {
  switch (wanted_scope) {
  case PTXRT_SCOPE_BLOCK:
    return choose_order<scope::block, Orders...>(wanted_order, action);
  case PTXRT_SCOPE_DEVICE:
    return choose_order<scope::device, Orders...>(wanted_order, action);
  default:
    return choose_order<scope::system, Orders...>(wanted_order, action);
  }
}

template <class Action>
PTXRT_DEVICE_INLINE auto choose(int wanted_order, int wanted_scope, Action action) {
  using enum order;
  return choose_among<relaxed, acquire, release, acq_rel>(wanted_order, wanted_scope, action);
}

} // namespace

PTXRT_INLINE_API void ptxrt_fence(int order, int scope) {
  choose(order, scope, []<auto O, auto S> { fence<O, S>(); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type

#define UPDATE(name, t, T)                                                                         \
  PTXRT_INLINE_API T ptxrt_##name##_##t(T *address, T value, int order, int scope) {               \
    return choose(order, scope, [=]<auto O, auto S> { return name<O, S>(address, value); });       \
  }

#define ON_NUMBERS(t, T)                                                                           \
  PTXRT_INLINE_API T ptxrt_atomic_load_##t(const T *address, int order, int scope) {               \
    return choose_among<order::relaxed, order::acquire>(                                           \
        order, scope, [=]<auto O, auto S> { return atomic_load<O, S>(address); });                 \
  }                                                                                                \
  PTXRT_INLINE_API void ptxrt_atomic_store_##t(T *address, T value, int order, int scope) {        \
    choose_among<order::relaxed, order::release>(                                                  \
        order, scope, [=]<auto O, auto S> { atomic_store<O, S>(address, value); });                \
  }                                                                                                \
  PTXRT_INLINE_API T ptxrt_atomic_cas_##t(T *address, T expected, T desired, int order,            \
                                          int scope) {                                             \
    return choose(order, scope,                                                                    \
                  [=]<auto O, auto S> { return atomic_cas<O, S>(address, expected, desired); });   \
  }                                                                                                \
  UPDATE(atomic_exchange, t, T)                                                                    \
  UPDATE(atomic_add, t, T)                                                                         \
  UPDATE(atomic_sub, t, T)                                                                         \
  UPDATE(atomic_min, t, T)                                                                         \
  UPDATE(atomic_max, t, T)
PTXRT_EACH_NUMBER(ON_NUMBERS)

#define ON_INTEGERS(t, T) UPDATE(atomic_and, t, T) UPDATE(atomic_or, t, T) UPDATE(atomic_xor, t, T)
PTXRT_EACH_INTEGER(ON_INTEGERS)

// NOLINTEND(bugprone-macro-parentheses)
