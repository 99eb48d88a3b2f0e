#include "cpu/lower/passes/shadow.hpp"

#include "cpu/abi/instrumentation.hpp"
#include "cpu/lower/passes/shadow_propagation.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <utility>

namespace ptxrt::cpu::lower {
namespace {

constexpr llvm::StringRef get_shadow_marker = "marker.bits_of";
constexpr llvm::StringRef with_shadow_marker = "marker.with_bits";
constexpr llvm::StringRef with_memory_marker = "marker.with_memory";

class shadow_instrumenter {
public:
  explicit shadow_instrumenter(llvm::Function &function)
      : function_(function), ir_(function.getContext()), thread_(function.getArg(0)) {}

  void run() {
    llvm::EliminateUnreachableBlocks(function_);
    std::vector<llvm::Instruction *> all;
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function_)) {
      llvm::append_range(all, llvm::make_pointer_range(*block));
    }
    ir_.SetInsertPoint(all.front());
    memory_[function_.getArg(1)] = {ir_.load(thread_, &thread_state::frame_shadow)};
    for (llvm::Instruction *each : all) {
      ir_.SetInsertPoint(each);
      visit(*each);
    }
    for (const auto [original, shadow] : phis_) {
      for (unsigned index = 0; index < original->getNumIncomingValues(); ++index) {
        shadow->addIncoming(shadow_of(original->getIncomingValue(index)),
                            original->getIncomingBlock(index));
      }
    }
    for (const auto [marker, replacement] : markers_) {
      marker->replaceAllUsesWith(replacement);
      marker->eraseFromParent();
    }
    // A split moves the rest of its block, so in the other order they would take quadratic time.
    for (const auto &[before, bits, shadow, size] : llvm::reverse(stores_)) {
      ir_.SetInsertPoint(before);
      ir_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(ir_.CreateIsNotNull(bits), before, false));
      ir_.call_cold(instrumentation::store_uninitialised, thread_, bits, shadow, size);
    }
  }

private:
  struct shadow_memory {
    value pointer = nullptr;  ///< Null for the device's own state and for kernel parameters.
    bool is_register = false; ///< If so, a set bit means uninitialised, as in a value.
    bool may_be_global = false;
  };

  value shadow_of(value original) const {
    const value found = values_.lookup(original);
    return found != nullptr ? found
                            : llvm::Constant::getNullValue(shadow_type(original->getType()));
  }

  value load(value pointer, llvm::Type *type) {
    const shadow_memory shadow = memory_.lookup(pointer);
    if (shadow.pointer == nullptr) {
      return llvm::Constant::getNullValue(shadow_type(type));
    }
    const value bits = ir_.CreateAlignedLoad(shadow_type(type), shadow.pointer, llvm::Align(1));
    return shadow.is_register ? bits : ir_.CreateNot(bits);
  }

  void store(llvm::Instruction &at, value pointer, value bits) {
    const shadow_memory shadow = memory_.lookup(pointer);
    if (shadow.pointer == nullptr) {
      return;
    }
    ir_.CreateAlignedStore(shadow.is_register ? bits : ir_.CreateNot(bits), shadow.pointer,
                           llvm::Align(1));
    const unsigned width = bits->getType()->getPrimitiveSizeInBits();
    for (unsigned low = 0; shadow.may_be_global && !is_clean(bits) && low < width; low += 64) {
      const value part = ir_.CreateLShr(ir_.CreateBitCast(bits, ir_.getIntNTy(width)), low);
      stores_.emplace_back(&at, ir_.resize(part, 64), ir_.offset(shadow.pointer, low / 8),
                           std::min(width - low, 64U) / 8);
    }
  }

  /// Handles an atomic. Unless it only replaces the old value, the new one depends on that too.
  void update(llvm::Instruction &atomic, value pointer, llvm::Type *type, bool replaces) {
    const value old = load(pointer, type);
    value any = replaces ? ir_.getFalse() : any_bit(ir_, old);
    for (const value each : atomic.operands()) {
      any = ir_.CreateOr(any, any_bit(ir_, shadow_of(each)));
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
    store(atomic, pointer, ir_.CreateOr(ir_.CreateAnd(old, kept), shadow_of(operand)));
    values_[&atomic] = old;
  }

  void visit_alloca(llvm::AllocaInst &storage) {
    const bool is_register = llvm::isAllocaPromotable(&storage);
    llvm::Type *type = storage.getAllocatedType();
    llvm::AllocaInst *shadow = ir_.CreateAlloca(is_register ? shadow_type(type) : type);
    shadow->setAlignment(storage.getAlign());
    memory_[&storage] = {shadow, is_register};
  }

  void visit_load(llvm::LoadInst &loaded) {
    values_[&loaded] = load(loaded.getPointerOperand(), loaded.getType());
    llvm::APInt offset(64, 0);
    if (loaded.getPointerOperand()->stripAndAccumulateConstantOffsets(function_.getDataLayout(),
                                                                      offset, true) == thread_ &&
        offset == offsetof(thread_state, local)) {
      memory_[&loaded] = {ir_.load(thread_, &thread_state::local_shadow)};
    }
  }

  void visit_mem_intrinsic(llvm::MemIntrinsic &intrinsic) {
    const value target = memory_.lookup(intrinsic.getRawDest()).pointer;
    if (target == nullptr) {
      return;
    }
    const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&intrinsic);
    if (const value source =
            copy == nullptr ? nullptr : memory_.lookup(copy->getRawSource()).pointer) {
      ir_.CreateMemCpy(target, {}, source, {}, intrinsic.getLength());
    } else {
      const bool is_poison = intrinsic.getArgOperand(1) == ir_.getInt8(poison);
      ir_.CreateMemSet(target, ir_.getInt8(is_poison ? 0 : 0xFF), intrinsic.getLength(), {});
    }
  }

  /// Returns false for a pure call, whose shadow follows from its arguments.
  bool visit_call(llvm::CallInst &call) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    const value first = call.arg_empty() ? nullptr : call.getArgOperand(0);
    if (name == get_shadow_marker) {
      markers_.emplace_back(&call, shadow_of(first));
    } else if (name == with_shadow_marker) {
      values_[&call] = call.getArgOperand(1);
      markers_.emplace_back(&call, first);
    } else if (name == with_memory_marker) {
      memory_[&call] = {.pointer = call.getArgOperand(1), .may_be_global = true};
      markers_.emplace_back(&call, first);
    } else if (call.getFunctionType() == function_.getFunctionType()) {
      if (const value frame = memory_.lookup(call.getArgOperand(1)).pointer) {
        ir_.store(thread_, &thread_state::frame_shadow, frame);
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
      visit_alloca(*storage);
    } else if (auto *loaded = llvm::dyn_cast<llvm::LoadInst>(&each)) {
      visit_load(*loaded);
    } else if (auto *stored = llvm::dyn_cast<llvm::StoreInst>(&each)) {
      const value bits = shadow_of(stored->getValueOperand());
      // The stores in the entry block only poison the allocas.
      store(each, stored->getPointerOperand(),
            each.getParent()->isEntryBlock() ? llvm::Constant::getAllOnesValue(bits->getType())
                                             : bits);
    } else if (auto *atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&each)) {
      visit_update(*atomic);
    } else if (auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&each)) {
      update(each, swap->getPointerOperand(), swap->getNewValOperand()->getType(), false);
    } else if (auto *intrinsic = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
      visit_mem_intrinsic(*intrinsic);
    } else if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&each)) {
      llvm::PHINode *shadow =
          ir_.CreatePHI(shadow_type(each.getType()), phi->getNumIncomingValues());
      values_[phi] = phis_.emplace_back(phi, shadow).second;
    } else if (llvm::isa<llvm::GetElementPtrInst>(each)) {
      if (shadow_memory shadow = memory_.lookup(each.getOperand(0)); shadow.pointer != nullptr) {
        llvm::Instruction *moved = ir_.Insert(each.clone());
        moved->setOperand(0, std::exchange(shadow.pointer, moved));
        memory_[&each] = shadow;
      }
    } else if (auto *call = llvm::dyn_cast<llvm::CallInst>(&each);
               (call == nullptr || !visit_call(*call)) && !each.getType()->isVoidTy()) {
      values_[&each] = propagate_shadow(ir_, each, [&](value part) { return shadow_of(part); });
    }
  }

  llvm::Function &function_;
  builder ir_;
  value thread_;
  llvm::DenseMap<value, value> values_;
  llvm::DenseMap<value, shadow_memory> memory_;
  // Work that is deferred until every value has its shadow, and blocks may be split.
  std::vector<std::pair<llvm::PHINode *, llvm::PHINode *>> phis_;
  std::vector<std::pair<llvm::Instruction *, value>> markers_;
  std::vector<std::tuple<llvm::Instruction *, value, value, uint32_t>> stores_;
};

} // namespace

value get_shadow(builder &ir, value operand) {
  const value wide = ir.resize(operand, 64);
  return ir.call_marker(get_shadow_marker, wide->getType(), {wide, wide});
}

value with_shadow(builder &ir, value operand, value bits) {
  return ir.call_marker(with_shadow_marker, operand->getType(), {operand, bits});
}

value with_shadow_memory(builder &ir, value memory, value shadow) {
  return ir.call_marker(with_memory_marker, memory->getType(), {memory, shadow});
}

void instrument_shadow(llvm::Function &function) { shadow_instrumenter(function).run(); }

} // namespace ptxrt::cpu::lower
