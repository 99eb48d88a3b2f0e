// LLVM's IR builder, extended to call the device's C++ functions and to access its structs.
#pragma once

#include "cpu/abi/thread.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace ptxrt::cpu::lower {

using value = llvm::Value *;

class builder : public llvm::IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  template <class T> llvm::Type *type_of() {
    if constexpr (std::is_void_v<T>) {
      return getVoidTy();
    } else if constexpr (std::is_pointer_v<T>) {
      return getPtrTy();
    } else if constexpr (std::is_floating_point_v<T>) {
      return sizeof(T) == 4 ? getFloatTy() : getDoubleTy();
    } else {
      // Callers widen small integers on x86-64.
      return sizeof(T) == 8 ? getInt64Ty() : getInt32Ty();
    }
  }

  template <class T> value host_pointer(T *pointer) {
    return CreateIntToPtr(getInt64(reinterpret_cast<uint64_t>(pointer)), getPtrTy());
  }

  /// Each argument is an LLVM value of the right type, or a constant.
  template <class Result, class... Parameters, class... Arguments>
  llvm::CallInst *call(Result (*function)(Parameters...), Arguments... arguments) {
    auto *signature = llvm::FunctionType::get(type_of<Result>(), {type_of<Parameters>()...}, false);
    return CreateCall(signature, host_pointer(function), {argument<Parameters>(arguments)...});
  }

  /// Calls a placeholder function, which a later pass finds by name and replaces.
  llvm::CallInst *call_marker(llvm::StringRef name, llvm::Type *result,
                              llvm::ArrayRef<value> arguments = {}) {
    const auto types =
        llvm::to_vector(llvm::map_range(arguments, std::mem_fn(&llvm::Value::getType)));
    return CreateCall(
        BB->getModule()->getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
        arguments);
  }

  value offset(value pointer, uint64_t bytes) { return CreatePtrAdd(pointer, getInt64(bytes)); }

  template <class Struct, class Field> value field(value object, Field Struct::*member) {
    static const Struct sample = {};
    return offset(object, reinterpret_cast<const char *>(&(sample.*member)) -
                              reinterpret_cast<const char *>(&sample));
  }

  template <class Struct, class Field> llvm::LoadInst *load(value object, Field Struct::*member) {
    return CreateLoad(type_of<Field>(), field(object, member));
  }

  template <class Struct, class Field> void store(value object, Field Struct::*member, value to) {
    CreateStore(to, field(object, member));
  }

  /// Marks a load of something that cannot change while a thread runs.
  value invariant(llvm::LoadInst *load) {
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(Context, {}));
    return load;
  }

  template <class Struct, class Field> value load_invariant(value object, Field Struct::*member) {
    return invariant(load(object, member));
  }

  llvm::BasicBlock *new_block() { return llvm::BasicBlock::Create(Context, "", BB->getParent()); }

  /// Emits `body` to run only if `condition` holds. `body` may emit a terminator.
  template <class Body> void if_then(value condition, Body body) {
    llvm::BasicBlock *taken = new_block();
    llvm::BasicBlock *after = new_block();
    CreateCondBr(condition, taken, after);
    SetInsertPoint(taken);
    body();
    if (BB->getTerminator() == nullptr) {
      CreateBr(after);
    }
    SetInsertPoint(after);
  }

  void call_cold(auto function, auto... arguments) {
    call(function, arguments...)->addFnAttr(llvm::Attribute::Cold);
  }

  void call_noreturn(auto function, auto... arguments) {
    call_cold(function, arguments...);
    CreateUnreachable();
  }

  /// An integer constant of `other`'s type.
  static value int_like(value other, uint64_t number) {
    return llvm::ConstantInt::get(
        other->getType(),
        llvm::APInt(64, number).zextOrTrunc(other->getType()->getIntegerBitWidth()));
  }

  value resize(value integer, unsigned width, bool is_signed = false) {
    return CreateIntCast(integer, getIntNTy(width), is_signed);
  }

  /// Part `index` of an integer, counting parts of `width` bits from the low end.
  value part(value whole, size_t index, unsigned width) {
    return resize(CreateLShr(whole, index * width), width);
  }

  /// Concatenates integers of one width, with the first at the low end.
  value concat(llvm::ArrayRef<value> parts) {
    const unsigned width = parts.front()->getType()->getIntegerBitWidth();
    value whole = resize(parts.front(), width * parts.size());
    for (size_t index = 1; index < parts.size(); ++index) {
      whole = CreateOr(whole, CreateShl(resize(parts[index], width * parts.size()), index * width));
    }
    return whole;
  }

  /// Clamps a signed integer to the range of a narrower type, and keeps its width.
  value clamp(value number, unsigned width, bool is_signed) {
    const unsigned full_width = number->getType()->getIntegerBitWidth();
    const llvm::APInt max = llvm::APInt::getLowBitsSet(full_width, is_signed ? width - 1 : width);
    const value min = is_signed ? getInt(~max) : getIntN(full_width, 0);
    return CreateBinaryIntrinsic(llvm::Intrinsic::smin,
                                 CreateBinaryIntrinsic(llvm::Intrinsic::smax, number, min),
                                 getInt(max));
  }

private:
  template <class Parameter, class Argument> value argument(Argument given) {
    if constexpr (std::is_pointer_v<Argument>) {
      return given;
    } else {
      return llvm::ConstantInt::get(type_of<Parameter>(), static_cast<uint64_t>(given));
    }
  }
};

inline std::vector<llvm::CallInst *> calls_in(llvm::Function &function) {
  std::vector<llvm::CallInst *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      found.push_back(call);
    }
  }
  return found;
}

/// Whether `call` calls one of these C++ functions.
template <class... Functions> bool calls(const llvm::CallInst &call, Functions *...functions) {
  builder ir(call.getContext());
  return (... || (call.getCalledOperand() == ir.host_pointer(functions)));
}

} // namespace ptxrt::cpu::lower
