#include "cpu/lower/passes/simplify.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <utility>

namespace ptxrt::cpu::lower {
namespace {

/// The only store outside the entry block, or null.
llvm::StoreInst *only_store(llvm::AllocaInst &storage) {
  llvm::StoreInst *found = nullptr;
  for (llvm::User *user : storage.users()) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && !store->getParent()->isEntryBlock() &&
        std::exchange(found, store) != nullptr) {
      return nullptr;
    }
  }
  return found;
}

/// The x of `isnan(x) ? some NaN : x`, or null.
llvm::Value *match_canonicalisation(llvm::Value *canonical) {
  using namespace llvm::PatternMatch;
  llvm::Value *raw = nullptr;
  return match(canonical,
               m_Select(m_SpecificFCmp(llvm::CmpInst::FCMP_UNO, m_Value(raw), m_Deferred(raw)),
                        m_NaN(), m_Deferred(raw)))
             ? raw
             : nullptr;
}

bool propagates_nan(const llvm::Instruction &operation) {
  using namespace llvm::PatternMatch;
  return llvm::isa<llvm::BinaryOperator>(operation) ||
         match(&operation, m_Intrinsic<llvm::Intrinsic::fma>());
}

} // namespace

void promote_single_store_registers(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  // Erasing as we go would make LLVM number the instructions of a block again and again.
  std::vector<std::pair<llvm::AllocaInst *, llvm::StoreInst *>> simple;
  for (llvm::Instruction &instruction : function.getEntryBlock()) {
    auto *storage = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    llvm::StoreInst *write =
        storage != nullptr && llvm::isAllocaPromotable(storage) ? only_store(*storage) : nullptr;
    const auto sees_write = [&](const llvm::User *user) {
      const auto *read = llvm::dyn_cast<llvm::LoadInst>(user);
      return read == nullptr ? llvm::isa<llvm::StoreInst>(user)
                             : dominators.isReachableFromEntry(read->getParent()) &&
                                   dominators.dominates(write, read);
    };
    if (write != nullptr && llvm::all_of(storage->users(), sees_write)) {
      simple.emplace_back(storage, write);
    }
  }
  for (const auto &[storage, write] : simple) {
    const std::vector<llvm::User *> users(storage->user_begin(), storage->user_end());
    for (llvm::User *user : users) {
      if (llvm::isa<llvm::LoadInst>(user)) {
        user->replaceAllUsesWith(write->getValueOperand());
      }
    }
    for (llvm::User *user : users) {
      llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    }
    storage->eraseFromParent();
  }
}

void elide_nan_canonicalisation(llvm::Function &function) {
  std::vector<std::pair<llvm::Use *, llvm::Value *>> skips;
  for (llvm::Instruction &canonical : llvm::instructions(function)) {
    // A comparison cannot tell one NaN from another.
    auto *operation = llvm::dyn_cast_or_null<llvm::Instruction>(match_canonicalisation(&canonical));
    if (operation == nullptr || !propagates_nan(*operation) ||
        !llvm::all_of(operation->users(), [&](const llvm::User *user) {
          return user == &canonical || llvm::isa<llvm::FCmpInst>(user);
        })) {
      continue;
    }
    for (llvm::Use &operand : operation->operands()) {
      if (llvm::Value *raw = match_canonicalisation(operand)) {
        skips.emplace_back(&operand, raw);
      }
    }
  }
  for (const auto &[operand, raw] : skips) {
    operand->set(raw);
  }
}

void lower_shared_atomics(llvm::Function &function) {
  for (llvm::Instruction &each : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::getAtomicSyncScopeID(&each) != llvm::SyncScope::SingleThread) {
      continue;
    }
    if (auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&each)) {
      llvm::lowerAtomicRMWInst(update);
    } else if (auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&each)) {
      llvm::lowerAtomicCmpXchgInst(swap);
    }
  }
}

} // namespace ptxrt::cpu::lower
