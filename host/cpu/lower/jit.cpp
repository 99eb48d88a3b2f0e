#include "cpu/lower/jit.hpp"

#include "ptx/lexer.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ptxrt::cpu::lower {
namespace {

/// PTX arrives optimised. What is left is to turn registers into values and to clean up the checks.
constexpr const char *clean_up =
    "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm),early-cse<memssa>,adce)";

/// Parts of the optimising back end take quadratic time, which in a longer function is seconds.
/// Marking that function `optnone` is no cure, as it keeps the slow register allocator.
constexpr unsigned most_instructions_to_optimize = 8000;

template <class T> T take(llvm::Expected<T> result) {
  if (!result) {
    throw ptx::error(1, "LLVM cannot compile this for the host: {}",
                     llvm::toString(result.takeError()));
  }
  return std::move(*result);
}

llvm::orc::JITTargetMachineBuilder host_machine() {
  [[maybe_unused]] static const bool is_registered =
      !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
  llvm::orc::JITTargetMachineBuilder machine =
      take(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
  return machine;
}

/// The back end analyses a loop's variables in terms of where they start. When each loop starts
/// where the last one ended, the bounds checks make that take exponential time.
void hide_starting_values(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  for (const llvm::Loop *loop : loops.getLoopsInPreorder()) {
    llvm::BasicBlock *before = loop->getLoopPredecessor();
    if (before == nullptr) {
      continue;
    }
    llvm::IRBuilder<> ir(before->getTerminator());
    for (llvm::PHINode &variable : loop->getHeader()->phis()) {
      if (auto *start =
              llvm::dyn_cast<llvm::Instruction>(variable.getIncomingValueForBlock(before))) {
        variable.setIncomingValueForBlock(before, ir.CreateFreeze(start));
      }
    }
  }
}

/// Gives a copied function its own declaration of each function and variable that it names.
class declarer final : public llvm::ValueMaterializer {
public:
  explicit declarer(llvm::Module &unit) : unit_(unit) {}

  llvm::Value *materialize(llvm::Value *named) override {
    if (const auto *function = llvm::dyn_cast<llvm::Function>(named)) {
      return unit_
          .getOrInsertFunction(function->getName(), function->getFunctionType(),
                               function->getAttributes())
          .getCallee();
    }
    if (auto *table = llvm::dyn_cast<llvm::GlobalVariable>(named)) {
      assert(table->isConstant());
      return new llvm::GlobalVariable(unit_, table->getValueType(), true,
                                      llvm::GlobalValue::PrivateLinkage, table->getInitializer());
    }
    return nullptr;
  }

private:
  llvm::Module &unit_;
};

} // namespace

struct jit::state {
  llvm::TargetMachine &machine(bool is_quick) {
    std::unique_ptr<llvm::TargetMachine> &made = is_quick ? quick : optimizing;
    if (made == nullptr) {
      host.setCodeGenOptLevel(is_quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
      made = take(host.createTargetMachine());
    }
    return *made;
  }

  llvm::orc::JITTargetMachineBuilder host = host_machine();
  std::unique_ptr<llvm::TargetMachine> quick;
  std::unique_ptr<llvm::TargetMachine> optimizing;
  std::unique_ptr<llvm::orc::LLJIT> engine;
  llvm::LLVMContext context;
  llvm::Module module{"ptx", context};
  llvm::DenseSet<llvm::Function *> compiled;
};

jit::jit() : state_(std::make_unique<state>()) {
  module().setDataLayout(state_->machine(false).createDataLayout());
  module().setTargetTriple(state_->host.getTargetTriple());
}

jit::~jit() = default;

llvm::Module &jit::module() const { return state_->module; }

void jit::verify() const {
  std::string problems;
  if (llvm::raw_string_ostream stream(problems); llvm::verifyModule(module(), &stream)) {
    throw ptx::error(1, "the CPU device made bad LLVM IR of this, which is a bug in ptxrt: {}",
                     problems);
  }
}

void jit::compile(llvm::ArrayRef<llvm::Function *> roots) {
  const std::vector<llvm::Function *> functions = newly_reached(roots, state_->compiled);
  if (functions.empty()) {
    return;
  }
  const std::unique_ptr<llvm::Module> unit = copy(functions);
  optimize(*unit, clean_up);
  add(*unit);
}

void *jit::address_of(llvm::StringRef name) const {
  return take(state_->engine->lookup(name)).toPtr<void *>();
}

std::unique_ptr<llvm::Module> jit::copy(llvm::ArrayRef<llvm::Function *> functions) const {
  auto unit = std::make_unique<llvm::Module>("unit", state_->context);
  unit->setDataLayout(module().getDataLayout());
  unit->setTargetTriple(module().getTargetTriple());
  declarer names(*unit);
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

void jit::optimize(llvm::Module &unit, llvm::StringRef pipeline) const {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&state_->machine(false));
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(unit, modules);
}

void jit::add(llvm::Module &unit) const {
  if (state_->engine == nullptr) {
    state_->engine = take(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(state_->host)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create());
  }
  const auto generate = [&](llvm::Module &part, bool is_quick) {
    llvm::orc::SimpleCompiler compiler(state_->machine(is_quick));
    llvm::cantFail(state_->engine->addObjectFile(take(compiler(part))));
  };
  for (llvm::Function &function : unit) {
    if (function.getInstructionCount() > most_instructions_to_optimize) {
      generate(*copy(&function), true);
      function.deleteBody();
    } else if (!function.isDeclaration()) {
      hide_starting_values(function);
    }
  }
  generate(unit, false);
}

std::vector<llvm::Function *> newly_reached(llvm::ArrayRef<llvm::Function *> roots,
                                            llvm::DenseSet<llvm::Function *> &known) {
  std::vector<llvm::Function *> found;
  const auto reach = [&](llvm::Value *named) {
    auto *function = llvm::dyn_cast<llvm::Function>(named);
    if (function != nullptr && !function->isDeclaration() && known.insert(function).second) {
      found.push_back(function);
    }
  };
  llvm::for_each(roots, reach);
  for (size_t next = 0; next < found.size();) {
    for (llvm::Instruction &instruction : llvm::instructions(*found[next++])) {
      llvm::for_each(instruction.operand_values(), reach);
    }
  }
  return found;
}

} // namespace ptxrt::cpu::lower
