#include "cpu/lower/passes/shadow_propagation.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace ptxrt::cpu::lower {
namespace {

using llvm::Instruction;

class twin_rules {
public:
  twin_rules(builder &ir, Instruction &operation, llvm::function_ref<value(value)> twin_of)
      : ir_(ir), operation_(operation), twin_of_(twin_of), type_(twin_type(operation.getType())) {}

  value result() {
    if (llvm::all_of(operation_.operands(), [&](value each) { return is_clean(twin_of_(each)); })) {
      return llvm::Constant::getNullValue(type_);
    }
    switch (const unsigned opcode = operation_.getOpcode()) {
    case Instruction::And:
      return masked(operand(0), operand(1));
    case Instruction::Or:
      return masked(ir_.CreateNot(operand(0)), ir_.CreateNot(operand(1)));
    case Instruction::Xor:
      return either();
    case Instruction::Mul: // Compilers pack fields with mul.wide.
      if (const auto *factor = llvm::dyn_cast<llvm::ConstantInt>(operand(1));
          factor != nullptr && factor->getValue().isPowerOf2()) {
        return ir_.CreateMul(twin(0), operand(1));
      }
      [[fallthrough]];
    case Instruction::Add:
    case Instruction::Sub: // Carries go upward only.
      return ir_.CreateOr(either(), ir_.CreateNeg(either()));
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      return steered(ir_.CreateBinOp(Instruction::BinaryOps(opcode), twin(0), operand(1)), 1);
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::BitCast:
      return ir_.CreateCast(Instruction::CastOps(opcode), twin(0), type_);
    case Instruction::Freeze:
    case Instruction::FNeg:
      return twin(0);
    case Instruction::Select:
      return steered(ir_.CreateSelect(operand(0), twin(1), twin(2)), 0);
    case Instruction::ExtractElement:
      return steered(ir_.CreateExtractElement(twin(0), operand(1)), 1);
    case Instruction::InsertElement:
      return steered(ir_.CreateInsertElement(twin(0), twin(1), operand(2)), 2);
    case Instruction::ShuffleVector:
      return ir_.CreateShuffleVector(
          twin(0), twin(1), llvm::cast<llvm::ShuffleVectorInst>(operation_).getShuffleMask());
    case Instruction::ICmp:
      return compared();
    default:
      return called();
    }
  }

private:
  value operand(unsigned index) const { return operation_.getOperand(index); }
  value twin(unsigned index) const { return twin_of_(operand(index)); }
  value either() { return ir_.CreateOr(twin(0), twin(1)); }

  /// All bits of the result, or of each of its elements, where `source` has any.
  value spread(value source) {
    const auto *from = llvm::dyn_cast<llvm::VectorType>(source->getType());
    const auto *to = llvm::dyn_cast<llvm::VectorType>(type_);
    const bool is_by_element =
        from != nullptr && to != nullptr && from->getElementCount() == to->getElementCount();
    return ir_.CreateSelect(is_by_element ? ir_.CreateIsNotNull(source) : any_bit(ir_, source),
                            llvm::Constant::getAllOnesValue(type_),
                            llvm::Constant::getNullValue(type_));
  }

  /// Nothing is known of the result unless the operand that steers it is. A shift that goes too far
  /// is poison to LLVM, even where the rule then selects something else.
  value steered(value moved, unsigned by) {
    return is_clean(twin(by)) ? moved : ir_.CreateOr(ir_.CreateFreeze(moved), spread(twin(by)));
  }

  /// For an `and` of these. A written zero gives a written bit.
  value masked(value a, value b) {
    return ir_.CreateAnd(either(),
                         ir_.CreateAnd(ir_.CreateOr(a, twin(0)), ir_.CreateOr(b, twin(1))));
  }

  /// Values that differ in a written bit are unequal, whatever the rest holds.
  value compared() {
    if (!llvm::cast<llvm::ICmpInst>(operation_).isEquality() ||
        operand(0)->getType()->isPointerTy()) {
      return spoilt();
    }
    const value difference =
        ir_.CreateAnd(ir_.CreateXor(operand(0), operand(1)), ir_.CreateNot(either()));
    return ir_.CreateAnd(ir_.CreateIsNotNull(either()), ir_.CreateIsNull(difference));
  }

  value called() {
    const auto *known = llvm::dyn_cast<llvm::IntrinsicInst>(&operation_);
    switch (const llvm::Intrinsic::ID id = known == nullptr ? 0 : known->getIntrinsicID()) {
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr:
      return steered(ir_.CreateIntrinsic(type_, id, {twin(0), twin(1), operand(2)}), 2);
    case llvm::Intrinsic::bitreverse:
    case llvm::Intrinsic::bswap:
      return ir_.CreateUnaryIntrinsic(id, twin(0));
    default:
      return spoilt();
    }
  }

  value spoilt() {
    value all = nullptr;
    for (const value each : operation_.operands()) {
      if (const value source = twin_of_(each); !is_clean(source)) {
        all = all == nullptr ? spread(source) : ir_.CreateOr(all, spread(source));
      }
    }
    return all;
  }

  builder &ir_;
  Instruction &operation_;
  llvm::function_ref<value(value)> twin_of_;
  llvm::Type *type_;
};

} // namespace

llvm::Type *twin_type(llvm::Type *type) {
  const unsigned width = type->isPointerTy() ? 64 : std::max(type->getScalarSizeInBits(), 1U);
  return type->getWithNewType(llvm::Type::getIntNTy(type->getContext(), width));
}

bool is_clean(value twin) {
  const auto *known = llvm::dyn_cast<llvm::Constant>(twin);
  return known != nullptr && known->isNullValue();
}

value any_bit(builder &ir, value twin) {
  return ir.CreateIsNotNull(
      ir.CreateBitCast(twin, ir.getIntNTy(twin->getType()->getPrimitiveSizeInBits())));
}

value twin_of_result(builder &ir, llvm::Instruction &operation,
                     llvm::function_ref<value(value)> twin_of) {
  return twin_rules(ir, operation, twin_of).result();
}

} // namespace ptxrt::cpu::lower
