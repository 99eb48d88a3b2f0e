#include "cpu/lower/passes/load_uses.hpp"

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace ptxrt::cpu::lower {
namespace {

class read_classifier {
public:
  read_classifier(const value_flow &flow, llvm::Function &function)
      : flow_(flow), stored_(flow.backward_slice(flow.stored)),
        addressing_(flow.backward_slice(flow.addresses)),
        tested_(flow.guard_slice([](llvm::BasicBlock *) { return true; })),
        returned_(flow.caller_slice()), dominators_(function) {
    cycles_.compute(function);
    // Compilers peel the first iteration off a polling loop.
    llvm::DenseSet<const llvm::BasicBlock *> before_polls;
    for (const value_flow::read &each : flow.reads) {
      const llvm::DomTreeNode *dominator = dominators_[each.block];
      if (use_in_loop(each) == instrumentation::load_use::poll) {
        while (dominator != nullptr && before_polls.insert(dominator->getBlock()).second) {
          dominator = dominator->getIDom();
        }
      }
    }
    peeled_polls_ = flow.guard_slice([&](llvm::BasicBlock *block) {
      return llvm::any_of(llvm::successors(block), [&](const llvm::BasicBlock *next) {
        return next->getSinglePredecessor() != nullptr && before_polls.contains(next);
      });
    });
  }

  instrumentation::load_use use_of(const value_flow::read &each) {
    using enum instrumentation::load_use;
    if (!each.reaches(flow_.used)) {
      return unused;
    }
    if (const std::optional<instrumentation::load_use> found = use_in_loop(each)) {
      return *found;
    }
    if (each.reaches(peeled_polls_)) {
      return poll;
    }
    if (each.reaches(returned_)) {
      return returned;
    }
    return each.reaches(tested_) && !each.reaches(stored_) ? test : data;
  }

private:
  using node_set = value_flow::node_set;

  struct loop_summary {
    node_set exit_conditions; ///< The nodes that may decide whether the loop exits.
    // About the loop's volatile stores:
    bool stores = false;
    node_set always_stored;   ///< The nodes that flow into a store of every iteration.
    node_set varying_targets; ///< The addresses of the stores of values that vary.
  };

  const loop_summary &info_of(const llvm::Cycle *loop) {
    const auto [found, is_new] = loops_.try_emplace(loop);
    loop_summary &info = found->second;
    if (!is_new) {
      return info;
    }
    const auto is_inside = [&](const llvm::BasicBlock *block) { return loop->contains(block); };
    value_flow::nodes always_stored;
    for (const value_flow::volatile_store &store : flow_.volatile_stores) {
      if (!is_inside(store.block)) {
        continue;
      }
      info.stores = true;
      if (llvm::all_of(llvm::predecessors(loop->getHeader()), [&](const llvm::BasicBlock *from) {
            return !is_inside(from) || dominators_.dominates(store.block, from);
          })) {
        llvm::append_range(always_stored, store.values);
      }
      if (!llvm::all_of(store.values, [&](auto each) { return flow_.is_constant(each); })) {
        info.varying_targets.insert(store.address);
      }
    }
    info.always_stored = flow_.backward_slice(always_stored);
    // In a loop that only reads, any branch may set the variable that ends it.
    info.exit_conditions = flow_.guard_slice([&](llvm::BasicBlock *block) {
      return is_inside(block) &&
             (!info.stores || !llvm::all_of(llvm::successors(block), is_inside));
    });
    return info;
  }

  /// Null unless the value may decide whether a loop around the read exits.
  std::optional<instrumentation::load_use> use_in_loop(const value_flow::read &each) {
    for (const llvm::Cycle *loop = cycles_.getCycle(each.block); loop != nullptr;
         loop = loop->getParentCycle()) {
      const loop_summary &info = info_of(loop);
      if (!each.reaches(info.exit_conditions)) {
        continue;
      }
      // A loop that retries an update until it succeeds waits for no other lane.
      if (each.reaches(info.always_stored)) {
        return instrumentation::load_use::data;
      }
      // In a loop over a work queue, one lane stores the next index and all read it back.
      const bool is_index = (info.stores && each.reaches(addressing_)) ||
                            (each.address && info.varying_targets.contains(*each.address));
      return is_index ? instrumentation::load_use::test : instrumentation::load_use::poll;
    }
    return std::nullopt;
  }

  const value_flow &flow_;
  const node_set stored_;
  const node_set addressing_;
  const node_set tested_;
  const node_set returned_;
  node_set peeled_polls_;
  const llvm::DominatorTree dominators_;
  llvm::CycleInfo cycles_;
  llvm::DenseMap<const llvm::Cycle *, loop_summary> loops_;
};

} // namespace

void classify_reads(const value_flow &flow, llvm::Function &function,
                    std::unordered_map<uint32_t, instrumentation::load_use> &call_uses) {
  if (flow.reads.empty()) {
    return;
  }
  read_classifier classifier(flow, function);
  for (const value_flow::read &each : flow.reads) {
    const instrumentation::load_use use = classifier.use_of(each);
    if (each.end_access == nullptr) {
      call_uses[each.line] = use;
    } else {
      llvm::Use &argument = each.end_access->getArgOperandUse(2);
      argument = builder::int_like(argument, static_cast<uint64_t>(use));
    }
  }
}

} // namespace ptxrt::cpu::lower
