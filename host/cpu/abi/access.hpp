// The description of a memory instruction, which generated code passes with each access.
#pragma once

#include "ptx/declaration.hpp"

namespace ptxrt::cpu {

/// A reduction is an atomic that returns nothing, and so can acquire nothing.
enum class access_kind : uint8_t { load, store, atomic, reduction };

/// A volatile access is relaxed, with system scope.
enum class memory_order : uint8_t { weak, relaxed, acquire, release, acq_rel, seq_cst };

/// Without clusters, a cluster is one block.
enum class memory_scope : uint8_t { block, device, system };

constexpr bool acquires(memory_order order) {
  return order == memory_order::acquire || order >= memory_order::acq_rel;
}
constexpr bool releases(memory_order order) { return order >= memory_order::release; }

/// What the opcode and the modifiers of a memory instruction say.
struct access_mode {
  // g++ 12 cannot initialise an aggregate whose enum bit-fields have defaults.
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr access_mode(ptx::space where = {}, access_kind kind = {},
                        memory_scope scope = memory_scope::system,
                        memory_order order = memory_order::weak, bool is_volatile = false)
      : where(where), kind(kind), scope(scope), order(order), is_volatile(is_volatile) {}

  ptx::space where;
  access_kind kind : 2;
  memory_scope scope : 2;
  memory_order order : 3;
  bool is_volatile : 1; ///< And not known to be in the thread's own frame.

  constexpr bool is_strong() const { return order != memory_order::weak; }
  constexpr bool is_update() const { return kind >= access_kind::atomic; }
};

/// One memory instruction, small enough to pass as a constant.
struct access {
  uint32_t line;
  uint16_t size;
  access_mode mode;
};
static_assert(sizeof(access) == sizeof(uint64_t));

} // namespace ptxrt::cpu
