#include "cpu/lower/passes/shadow.hpp"

#include "cpu/abi/instrumentation.hpp"
#include "cpu/abi/modes.hpp"
#include "cpu/lower/passes/shadow_propagation.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <utility>

namespace ptxrt::cpu::lower {
namespace {

constexpr llvm::StringRef bits_of_marker = "marker.bits_of";
constexpr llvm::StringRef with_bits_marker = "marker.with_bits";
constexpr llvm::StringRef with_memory_marker = "marker.with_memory";

value mark(builder &ir, llvm::StringRef name, value first, value second) {
  llvm::Type *type = first->getType();
  return ir.CreateCall(
      ir.GetInsertBlock()->getModule()->getOrInsertFunction(name, type, type, type),
      {first, second});
}

class twinning {
public:
  explicit twinning(llvm::Function &function)
      : function_(function), ir_(function.getContext()), thread_(function.getArg(0)) {}

  void run() {
    llvm::EliminateUnreachableBlocks(function_);
    std::vector<llvm::Instruction *> all;
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function_)) {
      llvm::append_range(all, llvm::make_pointer_range(*block));
    }
    ir_.SetInsertPoint(all.front());
    memory_[function_.getArg(1)] = {ir_.get(thread_, &thread_state::frame_written)};
    for (llvm::Instruction *each : all) {
      ir_.SetInsertPoint(each);
      visit(*each);
    }
    for (const auto [original, twin] : merges_) {
      for (unsigned index = 0; index < original->getNumIncomingValues(); ++index) {
        twin->addIncoming(twin_of(original->getIncomingValue(index)),
                          original->getIncomingBlock(index));
      }
    }
    for (const auto [marker, meaning] : markers_) {
      marker->replaceAllUsesWith(meaning);
      marker->eraseFromParent();
    }
    for (const auto &[before, bits, twin, size] : stores_) {
      ir_.SetInsertPoint(before);
      ir_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(ir_.CreateIsNotNull(bits), before, false));
      ir_.call(watch::store_unwritten, thread_, bits, twin, size)->addFnAttr(llvm::Attribute::Cold);
    }
  }

private:
  struct memory_twin {
    value pointer = nullptr;  ///< Null for the device's own state and for parameters of kernels.
    bool is_register = false; ///< It holds a value's twin as it is.
    bool may_be_global = false;
  };

  value twin_of(value original) const {
    const value found = values_.lookup(original);
    return found != nullptr ? found : llvm::Constant::getNullValue(twin_type(original->getType()));
  }

  value load(value pointer, llvm::Type *type) {
    const memory_twin twin = memory_.lookup(pointer);
    if (twin.pointer == nullptr) {
      return llvm::Constant::getNullValue(twin_type(type));
    }
    const value bits = ir_.CreateAlignedLoad(twin_type(type), twin.pointer, llvm::Align(1));
    return twin.is_register ? bits : ir_.CreateNot(bits);
  }

  void store(llvm::Instruction &at, value pointer, value bits) {
    const memory_twin twin = memory_.lookup(pointer);
    if (twin.pointer == nullptr) {
      return;
    }
    ir_.CreateAlignedStore(twin.is_register ? bits : ir_.CreateNot(bits), twin.pointer,
                           llvm::Align(1));
    const unsigned width = bits->getType()->getPrimitiveSizeInBits();
    for (unsigned low = 0; twin.may_be_global && !is_clean(bits) && low < width; low += 64) {
      const value part = ir_.CreateLShr(ir_.CreateBitCast(bits, ir_.getIntNTy(width)), low);
      stores_.emplace_back(&at, ir_.resize(part, 64), ir_.offset(twin.pointer, low / 8),
                           std::min(width - low, 64U) / 8);
    }
  }

  /// An atomic. Unless it only replaces the old value, the new one depends on that too.
  void update(llvm::Instruction &atomic, value pointer, llvm::Type *type, bool replaces) {
    const value old = load(pointer, type);
    value any = replaces ? ir_.getFalse() : any_bit(ir_, old);
    for (const value each : atomic.operands()) {
      any = ir_.CreateOr(any, any_bit(ir_, twin_of(each)));
    }
    store(atomic, pointer,
          ir_.CreateSelect(any, llvm::Constant::getAllOnesValue(old->getType()),
                           llvm::Constant::getNullValue(old->getType())));
    values_[&atomic] = atomic.getType()->isStructTy() ? any_bit(ir_, old) : old;
  }

  void visit_update(llvm::AtomicRMWInst &atomic) {
    const llvm::AtomicRMWInst::BinOp operation = atomic.getOperation();
    const value pointer = atomic.getPointerOperand();
    if (operation != llvm::AtomicRMWInst::And && operation != llvm::AtomicRMWInst::Or) {
      update(atomic, pointer, atomic.getType(), operation == llvm::AtomicRMWInst::Xchg);
      return;
    }
    // Cooperative groups clear and set their own bits of a word that nothing else writes.
    const value operand = atomic.getValOperand();
    const value kept = operation == llvm::AtomicRMWInst::And ? operand : ir_.CreateNot(operand);
    const value old = load(pointer, atomic.getType());
    store(atomic, pointer, ir_.CreateOr(ir_.CreateAnd(old, kept), twin_of(operand)));
    values_[&atomic] = old;
  }

  void visit_allocation(llvm::AllocaInst &storage) {
    const bool is_register = llvm::isAllocaPromotable(&storage);
    llvm::Type *type = storage.getAllocatedType();
    llvm::AllocaInst *twin = ir_.CreateAlloca(is_register ? twin_type(type) : type);
    twin->setAlignment(storage.getAlign());
    memory_[&storage] = {twin, is_register};
  }

  void visit_load(llvm::LoadInst &loaded) {
    values_[&loaded] = load(loaded.getPointerOperand(), loaded.getType());
    llvm::APInt offset(64, 0);
    if (loaded.getPointerOperand()->stripAndAccumulateConstantOffsets(function_.getDataLayout(),
                                                                      offset, true) == thread_ &&
        offset == offsetof(thread_state, local)) {
      memory_[&loaded] = {ir_.get(thread_, &thread_state::local_written)};
    }
  }

  void visit_fill(llvm::MemIntrinsic &fill) {
    const value target = memory_.lookup(fill.getRawDest()).pointer;
    if (target == nullptr) {
      return;
    }
    const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&fill);
    if (const value source =
            copy == nullptr ? nullptr : memory_.lookup(copy->getRawSource()).pointer) {
      ir_.CreateMemCpy(target, {}, source, {}, fill.getLength());
    } else {
      const bool is_poison = fill.getArgOperand(1) == ir_.getInt8(poison);
      ir_.CreateMemSet(target, ir_.getInt8(is_poison ? 0 : 0xFF), fill.getLength(), {});
    }
  }

  /// Returns false for a call that only computes its result.
  bool visit_call(llvm::CallInst &call) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    const value first = call.arg_empty() ? nullptr : call.getArgOperand(0);
    if (name == bits_of_marker) {
      markers_.emplace_back(&call, twin_of(first));
    } else if (name == with_bits_marker) {
      values_[&call] = call.getArgOperand(1);
      markers_.emplace_back(&call, first);
    } else if (name == with_memory_marker) {
      memory_[&call] = {.pointer = call.getArgOperand(1), .may_be_global = true};
      markers_.emplace_back(&call, first);
    } else if (call.getFunctionType() == function_.getFunctionType()) {
      if (const value frame = memory_.lookup(call.getArgOperand(1)).pointer) {
        ir_.set(thread_, &thread_state::frame_written, frame);
      }
    } else if (memory_.contains(first) && !call.getType()->isVoidTy()) {
      update(call, first, call.getType(), false);
    } else {
      return first == thread_;
    }
    return true;
  }

  void visit(llvm::Instruction &each) {
    if (auto *storage = llvm::dyn_cast<llvm::AllocaInst>(&each)) {
      visit_allocation(*storage);
    } else if (auto *loaded = llvm::dyn_cast<llvm::LoadInst>(&each)) {
      visit_load(*loaded);
    } else if (auto *stored = llvm::dyn_cast<llvm::StoreInst>(&each)) {
      const value bits = twin_of(stored->getValueOperand());
      // The first block holds only allocations and their poison.
      store(each, stored->getPointerOperand(),
            each.getParent()->isEntryBlock() ? llvm::Constant::getAllOnesValue(bits->getType())
                                             : bits);
    } else if (auto *atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&each)) {
      visit_update(*atomic);
    } else if (auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&each)) {
      update(each, swap->getPointerOperand(), swap->getNewValOperand()->getType(), false);
    } else if (auto *fill = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
      visit_fill(*fill);
    } else if (auto *merge = llvm::dyn_cast<llvm::PHINode>(&each)) {
      llvm::PHINode *twin = ir_.CreatePHI(twin_type(each.getType()), merge->getNumIncomingValues());
      values_[merge] = merges_.emplace_back(merge, twin).second;
    } else if (llvm::isa<llvm::GetElementPtrInst>(each)) {
      if (memory_twin twin = memory_.lookup(each.getOperand(0)); twin.pointer != nullptr) {
        llvm::Instruction *moved = ir_.Insert(each.clone());
        moved->setOperand(0, std::exchange(twin.pointer, moved));
        memory_[&each] = twin;
      }
    } else if (auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
               (call == nullptr || !visit_call(*call)) && !each.getType()->isVoidTy()) {
      const value twin = twin_of_result(ir_, each, [&](value part) { return twin_of(part); });
      values_[&each] = twin;
    }
  }

  llvm::Function &function_;
  builder ir_;
  value thread_;
  llvm::DenseMap<value, value> values_;
  llvm::DenseMap<value, memory_twin> memory_;
  // What must wait until every value has its twin, and the blocks may change.
  std::vector<std::pair<llvm::PHINode *, llvm::PHINode *>> merges_;
  std::vector<std::pair<llvm::Instruction *, value>> markers_;
  std::vector<std::tuple<llvm::Instruction *, value, value, uint32_t>> stores_;
};

} // namespace

value unwritten_bits(builder &ir, value operand) {
  const value wide = ir.resize(operand, 64);
  return mark(ir, bits_of_marker, wide, wide);
}

value with_unwritten_bits(builder &ir, value operand, value bits) {
  return mark(ir, with_bits_marker, operand, bits);
}

value with_written_bits_at(builder &ir, value memory, value twin) {
  return mark(ir, with_memory_marker, memory, twin);
}

void follow_written_bits(llvm::Function &function) {
  if (modes::get().check) {
    twinning(function).run();
  }
}

} // namespace ptxrt::cpu::lower
