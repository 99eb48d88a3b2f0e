// Hoists what all the threads of a block compute alike out of their loop.
#include "cpu/lower/loops/loops.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/Support/KnownBits.h>

namespace ptxrt::cpu::lower::loops {
namespace {

/// If a value is loaded from the `loop_state`, the offset of its field.
std::optional<uint64_t> offset_in_state(const llvm::Value *loaded) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(loaded);
  if (load == nullptr) {
    return std::nullopt;
  }
  int64_t offset = 0;
  const llvm::Value *base = llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(),
                                                                   offset, load->getDataLayout());
  return base == load->getFunction()->getArg(state_argument) ? std::optional(offset) : std::nullopt;
}

bool may_hoist(const llvm::Instruction &instruction, uint32_t parameter_size) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr) {
    return !instruction.mayReadOrWriteMemory() && llvm::isSafeToSpeculativelyExecute(&instruction);
  }
  if (const std::optional<uint64_t> field = offset_in_state(load)) {
    return *field < sizeof(block_state) + 2 * sizeof(void *); // And `local` and `warps`.
  }
  const llvm::DataLayout &layout = load->getDataLayout();
  int64_t offset = 0;
  const llvm::Value *base =
      llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
  if (offset_in_state(base) == offsetof(block_state, parameters)) {
    return offset >= 0 && offset + layout.getTypeStoreSize(load->getType()) <= parameter_size;
  }
  // A masked index stays within the table of regions, so the load is safe to speculate.
  const auto *entry = llvm::dyn_cast<llvm::GetElementPtrInst>(base);
  return entry != nullptr &&
         offset_in_state(entry->getPointerOperand()) == offsetof(block_state, regions) &&
         entry->getSourceElementType()->isIntegerTy(8) &&
         llvm::computeKnownBits(entry->getOperand(1), layout)
             .getMaxValue()
             .ule(region_mask * sizeof(region));
}

} // namespace

llvm::BasicBlock *hoist_uniform_values(llvm::Function &body, uint32_t parameter_size) {
  llvm::BasicBlock *preheader = &body.getEntryBlock();
  preheader->splitBasicBlock(preheader->begin());
  const auto is_uniform = [&](const llvm::Value *operand) {
    const auto *definition = llvm::dyn_cast<llvm::Instruction>(operand);
    return definition != nullptr ? definition->getParent() == preheader
                                 : operand != body.getArg(thread_argument);
  };
  const llvm::ReversePostOrderTraversal<llvm::Function *> order(&body);
  for (llvm::BasicBlock *block : llvm::drop_begin(order)) {
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(*block)) {
      if (llvm::all_of(instruction.operand_values(), is_uniform) &&
          may_hoist(instruction, parameter_size)) {
        instruction.dropUBImplyingAttrsAndMetadata();
        instruction.moveBefore(preheader->getTerminator()->getIterator());
      }
    }
  }
  return preheader;
}

} // namespace ptxrt::cpu::lower::loops
