// Places convergence points, where the lanes of a warp wait for one another, so that lanes that
// share volatile memory get the result of lockstep execution. exec/lockstep.hpp does the waiting.
//
// Lowering marks what each instruction may do to the memory that lanes share. Once a kernel and
// its callees are lowered, a mark becomes a convergence point if a lane could otherwise pass
// another's volatile access there. The other marks go, so code with no volatile access gets no
// point.
//
// Points are numbered in an order in which every edge but a loop's back edge leads forward, and a
// loop comes before its exits. The order of the PTX text has neither property.
#pragma once

#include "cpu/lower/support/builder.hpp"
#include "cpu/lower/support/module_info.hpp"

namespace ptxrt::cpu::lower {

enum class memory_effect : uint8_t {
  plain_load,
  plain_store, ///< Or anything else that must not overtake a volatile access.
  volatile_load,
  volatile_store,
  barrier,
  call,
  indirect_call,
};

constexpr bool is_volatile(memory_effect effect) {
  return effect == memory_effect::volatile_load || effect == memory_effect::volatile_store;
}

bool may_rely_on_lockstep(std::string_view ptx);
/// Whether this is GCC's code for OpenMP. There a warp acts as one thread: all its lanes make each
/// load and store, so `++*counter` adds one only if they run in lockstep.
bool is_uniform_simt(std::string_view ptx);

/// Emits the mark, before the instruction's own code. `callee` is the index of a called function.
void mark_effect(builder &ir, memory_effect effect, size_t callee, uint32_t line);

/// Emits a mark after a strong access. It becomes a call of `services::record_poll` if the module
/// has a volatile access.
llvm::CallInst *mark_poll(builder &ir, value thread, value word, uint32_t size);
inline constexpr unsigned polled_word_argument = 1;

/// Replaces the marks, which are all in the `fresh` ones of the module's `functions`. Their callees
/// are fresh too, or have been through this pass. It numbers the points from `next_point` on.
void place_convergence_points(llvm::Module &unit, llvm::ArrayRef<llvm::Function *> functions,
                              llvm::ArrayRef<size_t> fresh, module_info &module,
                              uint32_t &next_point);

} // namespace ptxrt::cpu::lower
