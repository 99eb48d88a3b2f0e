#include "cpu/lower/passes/shadow_propagation.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace ptxrt::cpu::lower {
namespace {

using llvm::Instruction;

class shadow_propagator {
public:
  shadow_propagator(builder &ir, Instruction &operation, llvm::function_ref<value(value)> shadow_of)
      : ir_(ir), operation_(operation), shadow_of_(shadow_of),
        type_(shadow_type(operation.getType())) {}

  value result() {
    if (llvm::all_of(operation_.operands(),
                     [&](value each) { return is_clean(shadow_of_(each)); })) {
      return llvm::Constant::getNullValue(type_);
    }
    switch (const unsigned opcode = operation_.getOpcode()) {
    case Instruction::And:
      return for_and(operand(0), operand(1));
    case Instruction::Or:
      return for_and(ir_.CreateNot(operand(0)), ir_.CreateNot(operand(1)));
    case Instruction::Xor:
      return either();
    case Instruction::Mul: // Compilers pack fields with mul.wide.
      if (const auto *factor = llvm::dyn_cast<llvm::ConstantInt>(operand(1));
          factor != nullptr && factor->getValue().isPowerOf2()) {
        return ir_.CreateMul(shadow(0), operand(1));
      }
      [[fallthrough]];
    case Instruction::Add:
    case Instruction::Sub: // Carries go upward only.
      return ir_.CreateOr(either(), ir_.CreateNeg(either()));
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      return controlled_by(ir_.CreateBinOp(Instruction::BinaryOps(opcode), shadow(0), operand(1)),
                           1);
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::BitCast:
      return ir_.CreateCast(Instruction::CastOps(opcode), shadow(0), type_);
    case Instruction::Freeze:
    case Instruction::FNeg:
      return shadow(0);
    case Instruction::Select:
      return controlled_by(ir_.CreateSelect(operand(0), shadow(1), shadow(2)), 0);
    case Instruction::ExtractElement:
      return controlled_by(ir_.CreateExtractElement(shadow(0), operand(1)), 1);
    case Instruction::InsertElement:
      return controlled_by(ir_.CreateInsertElement(shadow(0), shadow(1), operand(2)), 2);
    case Instruction::ShuffleVector:
      return ir_.CreateShuffleVector(
          shadow(0), shadow(1), llvm::cast<llvm::ShuffleVectorInst>(operation_).getShuffleMask());
    case Instruction::ICmp:
      return for_icmp();
    default:
      return for_call();
    }
  }

private:
  value operand(unsigned index) const { return operation_.getOperand(index); }
  value shadow(unsigned index) const { return shadow_of_(operand(index)); }
  value either() { return ir_.CreateOr(shadow(0), shadow(1)); }

  /// Sets all bits of the result, or of each of its elements, where `source` has any bit set.
  value spread(value source) {
    const auto *from = llvm::dyn_cast<llvm::VectorType>(source->getType());
    const auto *to = llvm::dyn_cast<llvm::VectorType>(type_);
    const bool is_by_element =
        from != nullptr && to != nullptr && from->getElementCount() == to->getElementCount();
    return ir_.CreateSelect(is_by_element ? ir_.CreateIsNotNull(source) : any_bit(ir_, source),
                            llvm::Constant::getAllOnesValue(type_),
                            llvm::Constant::getNullValue(type_));
  }

  /// Makes the whole result uninitialised if the controlling operand is. The freeze is needed as an
  /// oversized shift is poison to LLVM, even where the rule then selects something else.
  value controlled_by(value result_shadow, unsigned control) {
    return is_clean(shadow(control))
               ? result_shadow
               : ir_.CreateOr(ir_.CreateFreeze(result_shadow), spread(shadow(control)));
  }

  /// An initialised zero in either operand gives an initialised bit.
  value for_and(value a, value b) {
    return ir_.CreateAnd(either(),
                         ir_.CreateAnd(ir_.CreateOr(a, shadow(0)), ir_.CreateOr(b, shadow(1))));
  }

  /// Values that differ in an initialised bit are unequal, whatever the rest holds.
  value for_icmp() {
    if (!llvm::cast<llvm::ICmpInst>(operation_).isEquality() ||
        operand(0)->getType()->isPointerTy()) {
      return approximate();
    }
    const value difference =
        ir_.CreateAnd(ir_.CreateXor(operand(0), operand(1)), ir_.CreateNot(either()));
    return ir_.CreateAnd(ir_.CreateIsNotNull(either()), ir_.CreateIsNull(difference));
  }

  value for_call() {
    const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation_);
    switch (const llvm::Intrinsic::ID id = call == nullptr ? 0 : call->getIntrinsicID()) {
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr:
      return controlled_by(ir_.CreateIntrinsic(type_, id, {shadow(0), shadow(1), operand(2)}), 2);
    case llvm::Intrinsic::bitreverse:
    case llvm::Intrinsic::bswap:
      return ir_.CreateUnaryIntrinsic(id, shadow(0));
    default:
      return approximate();
    }
  }

  value approximate() {
    value all = nullptr;
    for (const value each : operation_.operands()) {
      if (const value source = shadow_of_(each); !is_clean(source)) {
        all = all == nullptr ? spread(source) : ir_.CreateOr(all, spread(source));
      }
    }
    return all;
  }

  builder &ir_;
  Instruction &operation_;
  llvm::function_ref<value(value)> shadow_of_;
  llvm::Type *type_;
};

} // namespace

llvm::Type *shadow_type(llvm::Type *type) {
  const unsigned width = type->isPointerTy() ? 64 : std::max(type->getScalarSizeInBits(), 1U);
  return type->getWithNewType(llvm::Type::getIntNTy(type->getContext(), width));
}

bool is_clean(value shadow) {
  const auto *constant = llvm::dyn_cast<llvm::Constant>(shadow);
  return constant != nullptr && constant->isNullValue();
}

value any_bit(builder &ir, value shadow) {
  return ir.CreateIsNotNull(
      ir.CreateBitCast(shadow, ir.getIntNTy(shadow->getType()->getPrimitiveSizeInBits())));
}

value propagate_shadow(builder &ir, llvm::Instruction &operation,
                       llvm::function_ref<value(value)> shadow_of) {
  return shadow_propagator(ir, operation, shadow_of).result();
}

} // namespace ptxrt::cpu::lower
