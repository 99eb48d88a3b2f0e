#include "cpu/lower/compile.hpp"

#include "cpu/lower/core/function.hpp"
#include "cpu/lower/jit.hpp"
#include "cpu/lower/loops/loops.hpp"
#include "cpu/lower/passes/convergence.hpp"
#include "cpu/ptx/declarations.hpp"

#include <mutex>

namespace ptxrt::cpu::lower {
namespace {

/// The quick back end gives a slot of its own to each value that outlives a branch or a call.
constexpr size_t native_bytes_per_instruction = 8;

void declare_functions(module_lowering &context, llvm::Module &module) {
  builder ir(module.getContext());
  auto *type = llvm::FunctionType::get(ir.getVoidTy(), {ir.getPtrTy(), ir.getPtrTy()}, false);
  for (const ptx::function &item : context.outline.functions) {
    llvm::Function *function = nullptr;
    if (item.body) {
      // The prefix keeps a PTX function named memset apart from the host's.
      function = llvm::Function::Create(type, llvm::Function::ExternalLinkage,
                                        "ptx." + std::string(item.name), module);
      function->setDoesNotThrow();
      context.result.functions[context.index_of(item)].signature =
          frame_layout(item.results, item.parameters).signature;
    }
    context.functions.push_back(function);
  }
}

void scan_variables(module_lowering &context) {
  for (const ptx::declaration &item : context.outline.variables) {
    if (item.where == ptx::space::shared) {
      context.shared_indices[item.name] = context.result.shared_variables.size();
      context.result.shared_variables.push_back(item);
    }
    context.take_addresses_in(item);
  }
}

} // namespace

struct compiled_module::state {
  std::mutex mutex;
  jit engine;
  std::vector<llvm::Function *> lowered;
  std::optional<back_end> callable_code;
};

compiled_module::compiled_module(const ptx::outline &outline, const placement &where,
                                 const modes &mode)
    : functions(outline.functions.size()), state_(std::make_unique<state>()) {
  ptx::check_declarations(outline);
  module_lowering context = {outline, where, mode, *this, may_rely_on_lockstep(outline.source())};
  declare_functions(context, state_->engine.module());
  scan_variables(context);
  for (const ptx::function &item : outline.functions) {
    if (item.body) {
      function_lowering(context, item).lower();
    }
  }
  convergence_points = place_convergence_points(context, state_->engine.module());
  for (const auto &[info, lowered] : llvm::zip(functions, context.functions)) {
    if (lowered == nullptr) {
      info.is_callable = false;
    } else {
      info.native_frame += native_bytes_per_instruction * lowered->getInstructionCount();
    }
  }
  jit::verify(state_->engine.module());
  state_->lowered = std::move(context.functions);
}

compiled_module::~compiled_module() = default;

device_function compiled_module::entry(size_t index, bool calls_indirectly, back_end effort) {
  const std::scoped_lock lock(state_->mutex);
  const auto code_of = [&](size_t which) {
    return reinterpret_cast<device_function>(
        state_->engine.code_of(*state_->lowered[which], effort));
  };
  if (calls_indirectly && state_->callable_code < effort) {
    std::vector<llvm::Function *> callable;
    for (size_t other = 0; other < functions.size(); ++other) {
      if (functions[other].is_callable) {
        callable.push_back(state_->lowered[other]);
      }
    }
    state_->engine.compile(callable, effort);
    for (size_t other = 0; other < functions.size(); ++other) {
      functions[other].entry = functions[other].is_callable ? code_of(other) : nullptr;
    }
    state_->callable_code = effort;
  }
  state_->engine.compile(state_->lowered[index], effort);
  return code_of(index);
}

std::optional<loop_code> compiled_module::loops(size_t index, const loop_shape &shape) {
  const std::scoped_lock lock(state_->mutex);
  return loops::compile(state_->engine, *state_->lowered[index], shape);
}

} // namespace ptxrt::cpu::lower
