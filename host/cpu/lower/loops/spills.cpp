#include "cpu/lower/loops/spills.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace ptxrt::cpu::lower::loops {
namespace {

constexpr size_t cache_line = 64;

/// A phi uses its operand at the end of the block that it comes from.
llvm::BasicBlock *block_of(const llvm::Use &use) {
  auto *user = llvm::cast<llvm::Instruction>(use.getUser());
  auto *phi = llvm::dyn_cast<llvm::PHINode>(user);
  return phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
}

/// The blocks at whose start a value is live.
llvm::SetVector<llvm::BasicBlock *> live_range(llvm::Instruction &definition) {
  llvm::SetVector<llvm::BasicBlock *> range;
  const auto visit = [&](llvm::BasicBlock *block) {
    if (block != definition.getParent()) {
      range.insert(block);
    }
  };
  for (const llvm::Use &use : definition.uses()) {
    visit(block_of(use));
  }
  for (size_t next = 0; next < range.size();) {
    llvm::for_each(llvm::predecessors(range[next++]), visit);
  }
  return range;
}

} // namespace

spilled_values::spilled_values(llvm::Function &body, llvm::ArrayRef<suspend_point> suspends) {
  llvm::DenseMap<llvm::BasicBlock *, suspend_point> by_stop;
  for (const suspend_point &each : suspends) {
    by_stop[each.stop] = each;
  }
  for (auto component = llvm::scc_begin(&body); !component.isAtEnd(); ++component) {
    for (llvm::BasicBlock *block : *component) {
      if (block->isEntryBlock()) {
        continue;
      }
      for (llvm::Instruction &definition : *block) {
        for (llvm::BasicBlock *inside : live_range(definition)) {
          if (const auto found = by_stop.find(inside); found != by_stop.end()) {
            live_[&definition].suspends.push_back(found->second);
            live_[&definition].is_in_cycle = component.hasCycle();
          }
        }
      }
    }
  }
}

size_t spilled_values::spill_and_reload(llvm::Instruction *thread, uint32_t threads) const {
  llvm::Function &body = *thread->getFunction();
  builder ir(body.getContext());
  size_t size = 0;
  for (const auto &[definition, live] : live_) {
    llvm::Type *type = definition->getType();
    const auto element = [&] {
      return ir.CreateInBoundsGEP(type, ir.offset(body.getArg(saved_argument), size), thread);
    };
    std::vector<llvm::Use *> uses(llvm::pointer_iterator(definition->use_begin()),
                                  llvm::pointer_iterator(definition->use_end()));

    // A value that is defined once is spilled there. One that a loop defines is spilled only when
    // the thread suspends.
    if (!live.is_in_cycle) {
      ir.SetInsertPoint(definition->getParent()->getTerminator());
      ir.CreateStore(definition, element());
    }
    llvm::SSAUpdater versions;
    versions.Initialize(type, "");
    versions.AddAvailableValue(definition->getParent(), definition);
    for (const suspend_point &each : live.suspends) {
      if (live.is_in_cycle) {
        ir.SetInsertPoint(each.stop->getTerminator());
        uses.push_back(&ir.CreateStore(definition, element())->getOperandUse(0));
      }
      ir.SetInsertPoint(each.resume->begin());
      versions.AddAvailableValue(each.resume, ir.CreateLoad(type, element()));
    }
    for (llvm::Use *use : uses) {
      versions.RewriteUseAfterInsertions(*use);
    }
    // The extra line keeps the arrays out of each other's cache sets.
    size += ptx::align_up(body.getDataLayout().getTypeAllocSize(type) * threads, cache_line) +
            cache_line;
  }
  return size;
}

} // namespace ptxrt::cpu::lower::loops
