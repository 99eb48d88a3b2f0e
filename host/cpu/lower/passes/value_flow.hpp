// A data-flow analysis of PTX: where the values that a function reads from memory go. That tells a
// poll from a load of data, for exec/spin_tracker.hpp and for load_uses.hpp.
#pragma once

#include "cpu/lower/support/builder.hpp"
#include "cpu/ptx/body.hpp"

#include <llvm/ADT/StringMap.h>

namespace ptxrt::cpu::lower {

/// A flow-insensitive graph of the registers, parameters and stack slots of one function.
class value_flow {
public:
  using node = uint32_t;
  using nodes = llvm::SmallVector<node, 4>;
  using node_set = llvm::DenseSet<node>;

  /// An instruction that reads memory, or a call.
  struct read {
    nodes results;
    std::optional<node> address;
    llvm::BasicBlock *block = nullptr;
    uint32_t line = 0;
    llvm::CallInst *end_access = nullptr; ///< Null for a call.

    bool reaches(const node_set &sinks) const {
      return llvm::any_of(results, [&](node result) { return sinks.contains(result); });
    }
  };
  struct volatile_store {
    node address;
    nodes values;
    llvm::BasicBlock *block;
  };

  explicit value_flow(const ptx::function &source);

  /// From here on, the name refers to a new variable.
  void redeclare(std::string_view name) { numbers_.erase(name); }
  /// `block` ends in the test of the instruction's guard, if it has one.
  void add_instruction(const ptx::instruction &source, std::span<const ptx::operand> operands,
                       llvm::BasicBlock *block);
  // These two describe the instruction that was added last.
  void add_load(llvm::CallInst &end_access);
  void add_poll(llvm::CallInst &mark, bool is_atomic);

  /// Removes the poll marks of loads that decide no branch. Such an atomic counts as progress.
  void prune_polls() const;

  /// The nodes whose values reach any of `sinks`.
  node_set backward_slice(llvm::ArrayRef<node> sinks) const;
  node_set guard_slice(llvm::function_ref<bool(llvm::BasicBlock *)> is_chosen) const;
  /// The nodes that may reach the caller, as a result or through a pointer. Empty for a kernel, and
  /// for a function with a volatile store.
  node_set caller_slice() const;
  bool is_constant(node which) const { return sources_[which].empty(); }

  std::vector<read> reads;
  std::vector<volatile_store> volatile_stores;
  node_set used; ///< By any instruction.
  nodes stored;
  nodes addresses;

private:
  struct poll {
    read source;
    llvm::CallInst *mark;
    bool is_atomic;
  };

  node node_of(llvm::StringRef name);
  void add_names(const ptx::operand &operand, nodes &to);
  node slot_of(const ptx::operand &address);

  bool is_kernel_;
  llvm::StringMap<node> numbers_;
  std::vector<nodes> sources_; ///< By node.
  nodes function_results_;
  read last_;
  std::vector<std::pair<node, llvm::BasicBlock *>> guards_;
  std::vector<poll> polls_;
};

} // namespace ptxrt::cpu::lower
