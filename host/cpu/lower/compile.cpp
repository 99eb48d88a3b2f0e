#include "cpu/lower/compile.hpp"

#include "cpu/lower/function.hpp"
#include "cpu/lower/jit.hpp"

#include <mutex>

namespace ptxrt::cpu::lower {
namespace {

void declare_functions(module_context &context, llvm::Module &module) {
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

void survey_variables(module_context &context) {
  for (const ptx::declaration &item : context.outline.variables) {
    if (item.where == ptx::space::shared) {
      if (!item.initializer.empty()) {
        throw ptx::error(item.line, "'{}' is shared, and cannot have an initialiser", item.name);
      }
      context.shared_indices[item.name] = context.result.shared_variables.size();
      context.result.shared_variables.push_back(item);
    }
    for (const ptx::token &word : item.initializer) {
      if (const ptx::function *named = context.outline.find_function(word.text)) {
        context.result.functions[context.index_of(*named)].is_callable =
            named->body && !named->is_kernel;
      }
    }
  }
}

} // namespace

struct compiled_module::state {
  /// Not under `mutex`, so that a kernel that has its code never waits for another's.
  struct made_once {
    std::once_flag is_made;
    device_function entry = nullptr;
  };

  device_function address_of(size_t index) const {
    return reinterpret_cast<device_function>(engine.address_of(lowered[index]->getName()));
  }

  std::mutex mutex;
  jit engine;
  std::vector<llvm::Function *> lowered;
  std::deque<made_once> kernels;
  bool has_callable_code = false;
};

compiled_module::compiled_module(const ptx::outline &outline, const placement &where)
    : functions(outline.functions.size()), state_(std::make_unique<state>()) {
  module_context context = {outline, where, *this};
  declare_functions(context, state_->engine.module());
  survey_variables(context);
  for (const ptx::function &item : outline.functions) {
    if (item.body) {
      function_context(context, item).lower();
    }
  }
  state_->engine.verify();
  state_->lowered = std::move(context.functions);
  state_->kernels.resize(functions.size());
}

compiled_module::~compiled_module() = default;

device_function compiled_module::entry(size_t index, bool calls_indirectly) {
  state::made_once &kernel = state_->kernels[index];
  std::call_once(kernel.is_made, [&] {
    const std::scoped_lock lock(state_->mutex);
    std::vector<llvm::Function *> roots = {state_->lowered[index]};
    std::vector<size_t> callable;
    if (calls_indirectly && !std::exchange(state_->has_callable_code, true)) {
      for (size_t other = 0; other < functions.size(); ++other) {
        if (functions[other].is_callable) {
          callable.push_back(other);
          roots.push_back(state_->lowered[other]);
        }
      }
    }
    state_->engine.compile(roots);
    for (const size_t other : callable) {
      functions[other].entry = state_->address_of(other);
    }
    kernel.entry = state_->address_of(index);
  });
  return kernel.entry;
}

} // namespace ptxrt::cpu::lower
