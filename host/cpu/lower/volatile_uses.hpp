// Tells a volatile load of a flag from one of data, by where its value goes. Lanes of a warp may
// meet at a flag in any order, but to share data they need a sync. See check/lockstep_check.hpp.
#pragma once

#include "cpu/lower/builder.hpp"
#include "cpu/ptx/body.hpp"

#include <llvm/ADT/StringMap.h>

namespace ptxrt::cpu::lower {

/// How values flow among the registers and stack slots of one function, in any order.
class volatile_uses {
public:
  /// `block` ends in the test of the instruction's guard, if it has one.
  void note(const ptx::instruction &source, std::span<const ptx::operand> operands,
            llvm::BasicBlock *block);
  /// The instruction that was noted last is a volatile load, which `end_access` follows.
  void note_load(llvm::CallInst &end_access);
  /// Gives each of those calls its `watch::load_use`.
  void classify(llvm::Function &function, bool is_kernel) const;

private:
  using node = uint32_t;
  using nodes = llvm::SmallVector<node, 4>;
  using node_set = llvm::DenseSet<node>;
  struct load {
    nodes results;
    llvm::CallInst *end_access;
  };
  class classifier;

  node node_of(llvm::StringRef name);
  void add_names(const ptx::operand &operand, nodes &to);
  node slot_of(const ptx::operand &address);
  /// Those whose values reach any of `sinks`.
  node_set feeding(llvm::ArrayRef<node> sinks) const;

  llvm::StringMap<node> numbers_;
  std::vector<nodes> sources_; ///< By node.
  nodes last_results_;
  node_set read_; ///< By any instruction.
  nodes stored_;
  nodes addresses_;
  std::vector<std::pair<node, llvm::BasicBlock *>> guards_;
  std::vector<llvm::BasicBlock *> volatile_stores_;
  std::vector<load> loads_;
};

} // namespace ptxrt::cpu::lower
