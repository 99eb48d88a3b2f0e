#include "cpu/lower/passes/value_flow.hpp"

#include "cpu/lower/passes/convergence.hpp"

#include <fmt/core.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptxrt::cpu::lower {

value_flow::value_flow(const ptx::function &source) : is_kernel_(source.is_kernel) {
  for (const ptx::declaration &result : source.results) {
    function_results_.push_back(node_of(result.name));
  }
}

value_flow::node value_flow::node_of(llvm::StringRef name) {
  const auto [found, is_new] = numbers_.try_emplace(name, sources_.size());
  if (is_new) {
    sources_.emplace_back();
  }
  return found->second;
}

void value_flow::add_names(const ptx::operand &operand, nodes &to) {
  if (!operand.name.empty()) {
    to.push_back(node_of(operand.name));
  }
  for (const ptx::operand &item : operand.items) {
    add_names(item, to);
  }
}

value_flow::node value_flow::slot_of(const ptx::operand &address) {
  return node_of(fmt::format("{}+{}", address.name, address.value));
}

void value_flow::add_instruction(const ptx::instruction &source,
                                 std::span<const ptx::operand> operands, llvm::BasicBlock *block) {
  const auto has = [&](std::string_view modifier) {
    return llvm::is_contained(source.modifiers, modifier);
  };
  if (source.guard) {
    used.insert(guards_.emplace_back(node_of(source.guard->name), block).first);
  }
  nodes inputs;
  last_ = {.block = block, .line = source.line};
  for (const ptx::operand &operand : operands) {
    const bool is_result = &operand == operands.data();
    nodes &names = is_result ? last_.results : inputs;
    // A call names its parameters whole, so their offsets are left out.
    if (operand.form != ptx::operand::kind::address || has(".param")) {
      add_names(operand, names);
    } else if (operand.is_in_frame() || has(".local")) {
      names.push_back(slot_of(operand));
    } else {
      add_names(operand, addresses);
      used.insert(node_of(operand.name));
      last_.address = slot_of(operand);
      if (!is_result) {
        add_names(operand, inputs);
      }
    }
  }
  if (last_.address && operands.front().form == ptx::operand::kind::address) {
    llvm::append_range(stored, inputs);
    if (has(".volatile")) {
      volatile_stores.push_back({*last_.address, inputs, block});
    }
  }
  used.insert_range(inputs);
  for (const node result : last_.results) {
    llvm::append_range(sources_[result], inputs);
  }
  if (source.opcode == "call" && operands.front().form == ptx::operand::kind::list) {
    reads.push_back(last_);
  }
}

void value_flow::add_load(llvm::CallInst &end_access) {
  reads.emplace_back(last_).end_access = &end_access;
}

void value_flow::add_poll(llvm::CallInst &mark, bool is_atomic) {
  polls_.push_back({last_, &mark, is_atomic});
}

value_flow::node_set value_flow::backward_slice(llvm::ArrayRef<node> sinks) const {
  node_set found;
  for (nodes worklist(sinks); !worklist.empty();) {
    if (const node next = worklist.pop_back_val(); found.insert(next).second) {
      llvm::append_range(worklist, sources_[next]);
    }
  }
  return found;
}

value_flow::node_set
value_flow::guard_slice(llvm::function_ref<bool(llvm::BasicBlock *)> is_chosen) const {
  nodes chosen;
  for (const auto &[guard, block] : guards_) {
    if (is_chosen(block)) {
      chosen.push_back(guard);
    }
  }
  return backward_slice(chosen);
}

value_flow::node_set value_flow::caller_slice() const {
  if (is_kernel_ || !volatile_stores.empty()) {
    return {};
  }
  nodes sinks = function_results_;
  llvm::append_range(sinks, stored);
  return backward_slice(sinks);
}

void value_flow::prune_polls() const {
  if (polls_.empty()) {
    return;
  }
  node_set deciding = guard_slice([](llvm::BasicBlock *) { return true; });
  deciding.insert_range(caller_slice());
  deciding.insert_range(backward_slice(function_results_));
  for (const poll &each : polls_) {
    if (each.source.reaches(deciding)) {
      continue;
    }
    const value word = each.mark->getArgOperand(polled_word_argument);
    if (each.is_atomic) {
      each.mark->setArgOperand(polled_word_argument, llvm::Constant::getNullValue(word->getType()));
    } else {
      each.mark->eraseFromParent();
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructions(word);
  }
}

} // namespace ptxrt::cpu::lower
