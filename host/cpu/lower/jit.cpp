#include "cpu/lower/jit.hpp"

#include "cpu/lower/extract.hpp"
#include "cpu/lower/loops/loops.hpp"
#include "cpu/lower/passes/bounds_check.hpp"
#include "cpu/lower/passes/simplify.hpp"
#include "ptx/lexer.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace ptxrt::cpu::lower {
namespace {

/// The fiber engine's pipelines. PTX arrives optimised, so they only promote registers to SSA
/// values and clean up the checks.
constexpr const char *promote = "sroa,early-cse";
constexpr const char *clean_up = "simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,"
                                 "loop-mssa(licm),early-cse<memssa>,adce";

/// Most of those passes take quadratic time, so a function above this size gets only a linear one.
constexpr unsigned max_instructions_to_clean_up = 12000;
constexpr const char *linear_clean_up = "early-cse";

/// Parts of the optimising back end take quadratic time, which in a longer function is seconds.
/// Marking that function `optnone` is no cure, as it keeps the slow register allocator.
constexpr unsigned max_instructions_to_optimize = 8000;
constexpr size_t max_loops_to_optimize = 64;

/// The loop engine's pipelines. `sroa` runs twice, as the thread's state points to the block's.
constexpr const char *for_state = "sroa,early-cse,sroa";
/// There is no `licm`: what it hoisted from a loop with a barrier would be spilled for each thread.
constexpr const char *for_body =
    "simplifycfg,instcombine<no-verify-fixpoint>,sroa,sccp,correlated-propagation,simplifycfg,"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr const char *for_thread_loop =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce";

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

/// Freezes the start values of induction variables. When each loop starts where the last one ended,
/// the bounds checks make the back end's analysis of them take exponential time.
void freeze_start_values(const llvm::LoopInfo &loops) {
  for (const llvm::Loop *loop : loops.getLoopsInPreorder()) {
    llvm::BasicBlock *preheader = loop->getLoopPredecessor();
    if (preheader == nullptr) {
      continue;
    }
    builder ir(preheader->getTerminator());
    for (llvm::PHINode &variable : loop->getHeader()->phis()) {
      if (auto *start =
              llvm::dyn_cast<llvm::Instruction>(variable.getIncomingValueForBlock(preheader))) {
        variable.setIncomingValueForBlock(preheader, ir.CreateFreeze(start));
      }
    }
  }
}

} // namespace

jit::jit() : host_(host_machine()) {
  module_.setDataLayout(value_or_throw(host_.getDefaultDataLayoutForTarget()));
  module_.setTargetTriple(host_.getTargetTriple());
}

jit::tier &jit::tier_of(back_end effort) {
  if (orc_ == nullptr) {
    orc_ = value_or_throw(llvm::orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(host_)
                              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                              .create());
  }
  const bool is_quick = effort == back_end::quick;
  tier &self = is_quick ? quick_ : optimizing_;
  if (self.library == nullptr) {
    host_.setCodeGenOptLevel(is_quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
    self.machine = value_or_throw(host_.createTargetMachine());
    self.library = &llvm::cantFail(orc_->createJITDylib(is_quick ? "quick" : "optimizing"));
  }
  return self;
}

void jit::verify(const llvm::Function &function) {
  std::string problems;
  if (llvm::raw_string_ostream stream(problems); llvm::verifyFunction(function, &stream)) {
    throw ptx::error(1, "the CPU device made bad LLVM IR of this, which is a bug in ptxrt: {}",
                     problems);
  }
}

void jit::compile(llvm::ArrayRef<llvm::Function *> roots, back_end effort) {
  const std::vector<llvm::Function *> functions =
      reachable_functions(roots, tier_of(effort).compiled);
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
  emit(*unit, effort);
}

std::optional<loop_code> jit::compile_loops(llvm::Function &kernel, const loop_shape &shape) {
  llvm::DenseSet<llvm::Function *> known;
  std::vector<llvm::Function *> functions = reachable_functions(&kernel, known);
  if (!loops::can_inline_services(functions)) {
    return std::nullopt;
  }
  const std::unique_ptr<llvm::Module> unit = extract_functions(functions);
  for (llvm::Function *&each : functions) {
    each = unit->getFunction(each->getName());
    promote_single_store_registers(*each);
  }
  const auto [body, thread] = loops::make_thread_body(*functions.front(), shape);
  if (body == nullptr) {
    return std::nullopt;
  }
  // This lets an address be traced to its source. The calls of services keep `thread` in memory.
  optimize(*body, "sroa");
  loops::inline_services(*body, thread, shape.common);
  llvm::for_each(functions, std::mem_fn(&llvm::Function::deleteBody));
  optimize(*body, for_state);
  elide_nan_canonicalisation(*body);
  optimize(*body, for_body);
  std::optional<loop_code> code = loops::make_thread_loop(*body, shape.common);
  if (code) {
    verify(*body);
    optimize(*body, for_thread_loop);
    body->setName("thread_loop." + llvm::Twine(thread_loops_++));
    emit(*unit, back_end::optimizing);
    code->run_round = lookup(*body, back_end::optimizing).toPtr<decltype(code->run_round)>();
  }
  return code;
}

llvm::orc::ExecutorAddr jit::lookup(const llvm::Function &compiled, back_end effort) {
  llvm::orc::JITDylib &library = *tier_of(effort).library;
  return value_or_throw(orc_->lookup(library, compiled.getName()));
}

void jit::optimize(llvm::Function &function, llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder registry(tier_of(back_end::quick).machine.get());
  registry.registerModuleAnalyses(modules);
  registry.registerFunctionAnalyses(functions);
  registry.registerLoopAnalyses(loops);
  registry.crossRegisterProxies(loops, functions, components, modules);
  llvm::FunctionPassManager passes;
  llvm::cantFail(registry.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
}

void jit::emit(llvm::Module &unit, back_end effort) {
  llvm::orc::JITDylib &library = *tier_of(effort).library;
  const auto generate = [&](llvm::Module &part, back_end by) {
    llvm::orc::SimpleCompiler compiler(*tier_of(by).machine);
    llvm::cantFail(orc_->addObjectFile(library, value_or_throw(compiler(part))));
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
      freeze_start_values(loops);
    }
  }
  generate(unit, effort);
}

} // namespace ptxrt::cpu::lower
