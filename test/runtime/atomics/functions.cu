// Every typed atomic against a model, in each address space.
// RUN: %python %S/Inputs/atomic_cases.py make %t.cases
// DEFINE: %{launch} = --block 120 --arg file:%t.cases --arg zeros:u64:120 --arg zeros:u64:12960 --dump 2=%t.out
// RUN: %run %kernel %{launch} && %python %S/Inputs/atomic_cases.py check %t.out
// RUN: %run %kernel{-O0} %{launch} && %python %S/Inputs/atomic_cases.py check %t.out
#include "Inputs/atomic_cases.h"

#include <ptxrt/atomic.hpp>

using namespace ptxrt;

namespace {

template <order Order, scope Scope, space Space, class T>
[[gnu::noinline]] __device__ void try_type(void *memory, T first, T second, uint64_t *&out) {
  T *cell = static_cast<T *>(memory);
  const auto put = [&](T returned) {
    const T after = atomic_load<order::seq_cst, Scope, Space>(cell);
    __builtin_memcpy(out++, &returned, sizeof(T));
    __builtin_memcpy(out++, &after, sizeof(T));
    atomic_store<order::release, Scope, Space>(cell, first);
  };
  atomic_store<order::seq_cst, Scope, Space>(cell, first);
  put(atomic_exchange<Order, Scope, Space>(cell, second));
  put(atomic_add<Order, Scope, Space>(cell, second));
  put(atomic_sub<Order, Scope, Space>(cell, second));
  put(atomic_min<Order, Scope, Space>(cell, second));
  put(atomic_max<Order, Scope, Space>(cell, second));
  T expected = 12345;
  put(atomic_compare_exchange<Order, Scope, Space>(cell, expected, second) ? 12345 : expected);
  put(atomic_compare_exchange<Order, Scope, Space>(cell, expected, second) ? expected : 12345);
  if constexpr (std::is_integral_v<T>) {
    put(atomic_and<Order, Scope, Space>(cell, second));
    put(atomic_or<Order, Scope, Space>(cell, second));
    put(atomic_xor<Order, Scope, Space>(cell, second));
  }
}

template <order Order, scope Scope, space Space>
__device__ void try_all(void *cell, const atomic_case &own, uint64_t *out) {
  try_type<Order, Scope, Space, int>(cell, own.integers[0], own.integers[1], out);
  try_type<Order, Scope, Space, unsigned>(cell, own.integers[0], own.integers[1], out);
  try_type<Order, Scope, Space, long long>(cell, own.integers[0], own.integers[1], out);
  try_type<Order, Scope, Space, unsigned long>(cell, own.integers[0], own.integers[1], out);
  try_type<Order, Scope, Space, float>(cell, own.reals[0], own.reals[1], out);
  try_type<Order, Scope, Space, double>(cell, own.reals[0], own.reals[1], out);
}

} // namespace

PTXRT_KERNEL void atomic_functions(const atomic_case *cases, uint64_t *cells, uint64_t *out) {
  __shared__ uint64_t shared_cells[120];
  const unsigned me = threadIdx.x;
  out += me * results_per_thread;
  if (me % 3 == 0) {
    try_all<order::relaxed, scope::system, space::global>(&cells[me], cases[me], out);
  } else if (me % 3 == 1) {
    try_all<order::acq_rel, scope::block, space::shared>(&shared_cells[me], cases[me], out);
  } else {
    uint64_t *either = me % 2 == 0 ? cells : shared_cells;
    try_all<order::seq_cst, scope::device, space::generic>(&either[me], cases[me], out);
  }
}
