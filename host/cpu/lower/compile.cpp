#include "cpu/lower/compile.hpp"

#include "cpu/lower/core/function.hpp"
#include "cpu/lower/instructions/table.hpp"
#include "cpu/lower/jit.hpp"
#include "cpu/lower/passes/convergence.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// The quick back end gives a stack slot to each value that is live across a branch or a call.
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

compiled_module::compiled_module(const ptx::outline &outline, const placement &where,
                                 const modes &mode)
    : module_info{std::vector<compiled_function>(outline.functions.size())},
      jit_(std::make_unique<jit>()) {
  ptx::check_declarations(outline);
  module_lowering context = {outline,
                             where,
                             mode,
                             *this,
                             may_rely_on_lockstep(outline.source()),
                             is_uniform_simt(outline.source())};
  declare_functions(context, jit_->module());
  scan_variables(context);
  for (const ptx::function &item : outline.functions) {
    if (item.body) {
      function_lowering(context, item).lower(lower_instruction);
    }
  }
  convergence_points = place_convergence_points(jit_->module(), context.functions, *this);
  for (const auto &[info, lowered] : llvm::zip(functions, context.functions)) {
    if (lowered == nullptr) {
      info.is_callable = false;
    } else {
      info.native_frame += native_bytes_per_instruction * lowered->getInstructionCount();
    }
  }
  jit::verify(jit_->module());
  lowered_ = std::move(context.functions);
}

compiled_module::~compiled_module() = default;

device_function compiled_module::entry(size_t index, bool calls_indirectly, back_end effort) {
  const std::scoped_lock lock(mutex_);
  const auto code_of = [&](size_t which) {
    return jit_->lookup(*lowered_[which], effort).toPtr<device_function>();
  };
  if (calls_indirectly && callable_code_ < effort) {
    std::vector<llvm::Function *> callable;
    for (size_t other = 0; other < functions.size(); ++other) {
      if (functions[other].is_callable) {
        callable.push_back(lowered_[other]);
      }
    }
    jit_->compile(callable, effort);
    for (size_t other = 0; other < functions.size(); ++other) {
      functions[other].entry = functions[other].is_callable ? code_of(other) : nullptr;
    }
    callable_code_ = effort;
  }
  jit_->compile(lowered_[index], effort);
  return code_of(index);
}

std::optional<loop_code> compiled_module::loops(size_t index, const loop_shape &shape) {
  const std::scoped_lock lock(mutex_);
  return jit_->compile_loops(*lowered_[index], shape);
}

} // namespace ptxrt::cpu::lower
