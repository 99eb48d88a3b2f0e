#include "cpu/lower/extract.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ptxrt::cpu::lower {
namespace {

/// Gives a copied function its own declaration of each function and variable that it names.
class declaration_materializer final : public llvm::ValueMaterializer {
public:
  explicit declaration_materializer(llvm::Module &unit) : unit_(unit) {}

  llvm::Value *materialize(llvm::Value *named) override {
    if (const auto *function = llvm::dyn_cast<llvm::Function>(named)) {
      return unit_
          .getOrInsertFunction(function->getName(), function->getFunctionType(),
                               function->getAttributes())
          .getCallee();
    }
    if (auto *table = llvm::dyn_cast<llvm::GlobalVariable>(named);
        table != nullptr && table->isConstant()) {
      return new llvm::GlobalVariable(unit_, table->getValueType(), true,
                                      llvm::GlobalValue::PrivateLinkage, table->getInitializer());
    }
    return nullptr;
  }

private:
  llvm::Module &unit_;
};

} // namespace

std::vector<llvm::Function *> reachable_functions(llvm::ArrayRef<llvm::Function *> roots,
                                                  llvm::DenseSet<llvm::Function *> &known) {
  std::vector<llvm::Function *> found;
  const auto visit = [&](llvm::Value *named) {
    auto *function = llvm::dyn_cast<llvm::Function>(named);
    if (function != nullptr && !function->isDeclaration() && known.insert(function).second) {
      found.push_back(function);
    }
  };
  llvm::for_each(roots, visit);
  for (size_t next = 0; next < found.size();) {
    for (llvm::Instruction &instruction : llvm::instructions(*found[next++])) {
      llvm::for_each(instruction.operand_values(), visit);
    }
  }
  return found;
}

std::unique_ptr<llvm::Module> extract_functions(llvm::ArrayRef<llvm::Function *> functions) {
  const llvm::Module &whole = *functions.front()->getParent();
  auto unit = std::make_unique<llvm::Module>("unit", whole.getContext());
  unit->setDataLayout(whole.getDataLayout());
  unit->setTargetTriple(whole.getTargetTriple());
  declaration_materializer names(*unit);
  for (llvm::Function *source : functions) {
    auto *target = llvm::cast<llvm::Function>(names.materialize(source));
    llvm::ValueToValueMapTy copies;
    for (const auto &[from, to] : llvm::zip(source->args(), target->args())) {
      copies[&from] = &to;
    }
    llvm::SmallVector<llvm::ReturnInst *> returns;
    llvm::CloneFunctionBodyInto(*target, *source, copies, llvm::RF_None, returns, "", nullptr,
                                nullptr, &names);
  }
  return unit;
}

} // namespace ptxrt::cpu::lower
