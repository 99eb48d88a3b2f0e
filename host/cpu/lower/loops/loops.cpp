#include "cpu/lower/loops/loops.hpp"

#include "cpu/lower/extract.hpp"
#include "cpu/lower/loops/inline_services.hpp"
#include "cpu/lower/passes/simplify.hpp"

namespace ptxrt::cpu::lower::loops {
namespace {

/// The thread's state holds the pointer to the block's, so `sroa` finds one after the other.
constexpr const char *for_state = "sroa,early-cse,sroa";
/// There is no `licm`: what it moved out of a loop with a barrier would be saved for each thread.
constexpr const char *for_body =
    "simplifycfg,instcombine<no-verify-fixpoint>,sroa,sccp,correlated-propagation,simplifycfg,"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";
constexpr const char *for_thread_loop =
    "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce";

} // namespace

std::optional<loop_code> compile(jit &engine, llvm::Function &kernel, const loop_shape &shape) {
  llvm::DenseSet<llvm::Function *> known;
  const std::vector<llvm::Function *> functions = reachable_functions(&kernel, known);
  if (!can_inline_services(functions)) {
    return std::nullopt;
  }
  const std::unique_ptr<llvm::Module> unit = extract_functions(functions);
  const auto copy_of = [&](const llvm::Function *each) {
    return unit->getFunction(each->getName());
  };
  for (const llvm::Function *each : functions) {
    promote_single_store_registers(*copy_of(each));
  }
  llvm::Function *body = make_thread_body(engine, *copy_of(&kernel), shape);
  if (body == nullptr) {
    return std::nullopt;
  }
  for (const llvm::Function *each : functions) {
    copy_of(each)->deleteBody();
  }
  engine.optimize(*body, for_state);
  elide_nan_canonicalisation(*body);
  engine.optimize(*body, for_body);
  std::optional<loop_code> code = make_thread_loop(*body, shape.common);
  if (code) {
    jit::verify(*unit);
    engine.optimize(*body, for_thread_loop);
    code->run_round = reinterpret_cast<decltype(code->run_round)>(engine.add_alone(*body));
  }
  return code;
}

} // namespace ptxrt::cpu::lower::loops
