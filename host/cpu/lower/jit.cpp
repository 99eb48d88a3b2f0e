#include "cpu/lower/jit.hpp"

#include "cpu/lower/extract.hpp"
#include "cpu/lower/passes/bounds_check.hpp"
#include "cpu/lower/passes/simplify.hpp"
#include "ptx/lexer.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace ptxrt::cpu::lower {
namespace {

/// PTX arrives optimised. What is left is to turn registers into values and to clean up the checks.
constexpr const char *promote = "sroa,early-cse";
constexpr const char *clean_up = "simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,"
                                 "loop-mssa(licm),early-cse<memssa>,adce";

/// Most of those passes take quadratic time in the end, so a longer function gets only this one.
constexpr unsigned max_instructions_to_clean_up = 12000;
constexpr const char *linear_clean_up = "early-cse";

/// Parts of the optimising back end take quadratic time, which in a longer function is seconds.
/// Marking that function `optnone` is no cure, as it keeps the slow register allocator.
constexpr unsigned max_instructions_to_optimize = 8000;
constexpr size_t max_loops_to_optimize = 64;

template <class T> T value_or_throw(llvm::Expected<T> result) {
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
      value_or_throw(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeModel(llvm::CodeModel::Small).setRelocationModel(llvm::Reloc::PIC_);
  return machine;
}

/// The back end analyses a loop's variables in terms of where they start. When each loop starts
/// where the last one ended, the bounds checks make that take exponential time.
void hide_starting_values(const llvm::LoopInfo &loops) {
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

} // namespace

struct jit::state {
  /// Each back end has its own copy of a function, under the same name.
  struct tier {
    std::unique_ptr<llvm::TargetMachine> machine;
    llvm::orc::JITDylib *library = nullptr;
    llvm::DenseSet<llvm::Function *> compiled;
  };

  tier &tier_of(back_end effort) {
    if (engine == nullptr) {
      engine = value_or_throw(llvm::orc::LLJITBuilder()
                                  .setJITTargetMachineBuilder(host)
                                  .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                                  .create());
    }
    const bool is_quick = effort == back_end::quick;
    tier &self = is_quick ? quick : optimizing;
    if (self.library == nullptr) {
      host.setCodeGenOptLevel(is_quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
      self.machine = value_or_throw(host.createTargetMachine());
      self.library = &llvm::cantFail(engine->createJITDylib(is_quick ? "quick" : "optimizing"));
    }
    return self;
  }

  llvm::orc::JITTargetMachineBuilder host = host_machine();
  std::unique_ptr<llvm::orc::LLJIT> engine;
  tier quick;
  tier optimizing;
  llvm::LLVMContext context;
  llvm::Module module{"ptx", context};
  size_t units_alone = 0;
};

jit::jit() : state_(std::make_unique<state>()) {
  module().setDataLayout(value_or_throw(state_->host.getDefaultDataLayoutForTarget()));
  module().setTargetTriple(state_->host.getTargetTriple());
}

jit::~jit() = default;

llvm::Module &jit::module() const { return state_->module; }

void jit::verify(const llvm::Module &unit) {
  std::string problems;
  if (llvm::raw_string_ostream stream(problems); llvm::verifyModule(unit, &stream)) {
    throw ptx::error(1, "the CPU device made bad LLVM IR of this, which is a bug in ptxrt: {}",
                     problems);
  }
}

void jit::compile(llvm::ArrayRef<llvm::Function *> roots, back_end effort) {
  const std::vector<llvm::Function *> functions =
      reachable_functions(roots, state_->tier_of(effort).compiled);
  if (functions.empty()) {
    return;
  }
  const std::unique_ptr<llvm::Module> unit = extract_functions(functions);
  for (const llvm::Function *source : functions) {
    llvm::Function &function = *unit->getFunction(source->getName());
    promote_single_store_registers(function);
    if (function.getInstructionCount() > max_instructions_to_clean_up) {
      optimize(function, linear_clean_up);
      continue;
    }
    if (effort == back_end::optimizing) {
      inline_global_checks(function);
    }
    optimize(function, promote);
    elide_nan_canonicalisation(function);
    optimize(function, clean_up);
  }
  add(*unit, effort);
}

void *jit::code_of(const llvm::Function &compiled, back_end effort) {
  llvm::orc::JITDylib &library = *state_->tier_of(effort).library;
  return value_or_throw(state_->engine->lookup(library, compiled.getName())).toPtr<void *>();
}

void jit::optimize(llvm::Function &function, llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(state_->tier_of(back_end::quick).machine.get());
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::FunctionPassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
}

void *jit::add_alone(llvm::Function &function) {
  function.setName("alone." + llvm::Twine(state_->units_alone++));
  add(*function.getParent(), back_end::optimizing);
  return code_of(function, back_end::optimizing);
}

void jit::add(llvm::Module &unit, back_end effort) {
  llvm::orc::JITDylib &library = *state_->tier_of(effort).library;
  const auto generate = [&](llvm::Module &part, back_end by) {
    llvm::orc::SimpleCompiler compiler(*state_->tier_of(by).machine);
    llvm::cantFail(state_->engine->addObjectFile(library, value_or_throw(compiler(part))));
  };
  for (llvm::Function &function : unit) {
    if (effort == back_end::quick || function.isDeclaration()) {
      continue;
    }
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    if (function.getInstructionCount() > max_instructions_to_optimize ||
        loops.getLoopsInPreorder().size() > max_loops_to_optimize) {
      generate(*extract_functions(&function), back_end::quick);
      function.deleteBody();
    } else {
      hide_starting_values(loops);
    }
  }
  generate(unit, effort);
}

} // namespace ptxrt::cpu::lower
