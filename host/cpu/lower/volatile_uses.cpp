#include "cpu/lower/volatile_uses.hpp"

#include "cpu/check/watch.hpp"
#include "cpu/lower/convergence.hpp"

#include <fmt/core.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace ptxrt::cpu::lower {

volatile_uses::node volatile_uses::node_of(llvm::StringRef name) {
  const node number = numbers_.try_emplace(name, numbers_.size()).first->second;
  sources_.resize(numbers_.size());
  return number;
}

void volatile_uses::add_names(const ptx::operand &operand, nodes &to) {
  if (!operand.name.empty()) {
    to.push_back(node_of(operand.name));
  }
  for (const ptx::operand &item : operand.items) {
    add_names(item, to);
  }
}

/// A call names its parameters whole, so their offsets are left out.
volatile_uses::node volatile_uses::slot_of(const ptx::operand &address) {
  return address.name.starts_with('%') ? node_of(fmt::format("{}+{}", address.name, address.value))
                                       : node_of(address.name);
}

void volatile_uses::note(const ptx::instruction &source, std::span<const ptx::operand> operands,
                         llvm::BasicBlock *block) {
  if (source.guard) {
    guards_.emplace_back(node_of(source.guard->name), block);
  }
  const auto has = [&](std::string_view modifier) {
    return llvm::is_contained(source.modifiers, modifier);
  };
  nodes inputs;
  last_results_.clear();
  for (const ptx::operand &operand : operands) {
    const bool is_result = &operand == operands.data();
    nodes &names = is_result ? last_results_ : inputs;
    if (operand.form != ptx::operand::kind::address) {
      add_names(operand, names);
    } else if (is_in_frame(operand.name) || has(".local") || has(".param")) {
      names.push_back(slot_of(operand));
    } else {
      add_names(operand, addresses_);
      if (is_result) {
        add_names(operands.back(), stored_);
      } else {
        add_names(operand, inputs);
      }
      if (is_result && has(".volatile")) {
        volatile_stores_.push_back(block);
      }
    }
  }
  read_.insert_range(inputs);
  for (const node result : last_results_) {
    llvm::append_range(sources_[result], inputs);
  }
}

void volatile_uses::note_load(llvm::CallInst &end_access) {
  loads_.push_back({last_results_, &end_access});
}

volatile_uses::node_set volatile_uses::feeding(llvm::ArrayRef<node> sinks) const {
  node_set found;
  for (nodes left(sinks); !left.empty();) {
    if (const node next = left.pop_back_val(); found.insert(next).second) {
      llvm::append_range(left, sources_[next]);
    }
  }
  return found;
}

/// Decides for the loads of one function.
class volatile_uses::classifier {
public:
  classifier(const volatile_uses &flow, llvm::Function &function)
      : flow_(flow), stored_(flow.feeding(flow.stored_)),
        addressing_(flow.feeding(flow.addresses_)),
        tested_(feeding_guards([](llvm::BasicBlock *) { return true; })) {
    cycles_.compute(function);
    // Compilers move the first try of a wait in front of its loop.
    const llvm::DominatorTree dominators(function);
    llvm::DenseSet<const llvm::BasicBlock *> before_polls;
    for (const load &each : flow.loads_) {
      const llvm::DomTreeNode *above = dominators[each.end_access->getParent()];
      if (use_in_loop(each) == watch::load_use::poll) {
        while (above != nullptr && before_polls.insert(above->getBlock()).second) {
          above = above->getIDom();
        }
      }
    }
    first_tries_ = feeding_guards([&](llvm::BasicBlock *block) {
      return llvm::any_of(llvm::successors(block), [&](const llvm::BasicBlock *next) {
        return next->getSinglePredecessor() != nullptr && before_polls.contains(next);
      });
    });
  }

  watch::load_use use_of(const load &each) {
    using enum watch::load_use;
    if (const std::optional<watch::load_use> found = use_in_loop(each)) {
      return *found;
    }
    if (reaches(each, first_tries_)) {
      return poll;
    }
    // A value that nothing reads is left over from a test that was optimised away.
    const bool is_unused = !reaches(each, flow_.read_) && !reaches(each, addressing_);
    return is_unused || (reaches(each, tested_) && !reaches(each, stored_)) ? test : data;
  }

private:
  struct loop_facts {
    bool stores; ///< To volatile memory.
    /// What may decide whether it goes on.
    node_set deciding;
  };

  static bool reaches(const load &each, const node_set &sinks) {
    return llvm::any_of(each.results, [&](node result) { return sinks.contains(result); });
  }

  node_set feeding_guards(llvm::function_ref<bool(llvm::BasicBlock *)> is_chosen) const {
    nodes chosen;
    for (const auto &[guard, block] : flow_.guards_) {
      if (is_chosen(block)) {
        chosen.push_back(guard);
      }
    }
    return flow_.feeding(chosen);
  }

  const loop_facts &facts_of(const llvm::Cycle *loop) {
    const auto [found, is_new] = loops_.try_emplace(loop);
    loop_facts &facts = found->second;
    if (is_new) {
      const auto is_inside = [&](const llvm::BasicBlock *block) { return loop->contains(block); };
      facts.stores = llvm::any_of(flow_.volatile_stores_, is_inside);
      // In a loop that only reads, any branch may set the variable that ends it.
      facts.deciding = feeding_guards([&](llvm::BasicBlock *block) {
        return is_inside(block) &&
               (!facts.stores || !llvm::all_of(llvm::successors(block), is_inside));
      });
    }
    return facts;
  }

  /// Null unless the load may decide whether a loop around it goes on.
  std::optional<watch::load_use> use_in_loop(const load &each) {
    for (const llvm::Cycle *loop = cycles_.getCycle(each.end_access->getParent()); loop != nullptr;
         loop = loop->getParentCycle()) {
      if (const loop_facts &facts = facts_of(loop); reaches(each, facts.deciding)) {
        // In a loop over a work queue, one lane stores the next index and all read it back.
        return facts.stores && reaches(each, addressing_) ? watch::load_use::test
                                                          : watch::load_use::poll;
      }
    }
    return std::nullopt;
  }

  const volatile_uses &flow_;
  const node_set stored_;
  const node_set addressing_;
  const node_set tested_;
  node_set first_tries_;
  llvm::CycleInfo cycles_;
  llvm::DenseMap<const llvm::Cycle *, loop_facts> loops_;
};

void volatile_uses::classify(llvm::Function &function, bool is_kernel) const {
  // A function that only reads may be the test of a caller's loop. Its loads stay polls.
  if (loads_.empty() || (!is_kernel && volatile_stores_.empty())) {
    return;
  }
  classifier uses(*this, function);
  for (const load &each : loads_) {
    llvm::Use &argument = each.end_access->getArgOperandUse(2);
    argument = builder::like(argument, static_cast<uint64_t>(uses.use_of(each)));
  }
}

} // namespace ptxrt::cpu::lower
