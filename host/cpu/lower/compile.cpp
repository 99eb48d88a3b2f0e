#include "cpu/lower/compile.hpp"

#include "cpu/lower/core/function.hpp"
#include "cpu/lower/instructions/table.hpp"
#include "cpu/lower/jit.hpp"
#include "cpu/lower/passes/convergence.hpp"
#include "cpu/ptx/declarations.hpp"

#include <shared_mutex>

namespace ptxrt::cpu::lower {
namespace {

/// The quick back end gives a stack slot to each value that is live across a branch or a call.
constexpr size_t native_bytes_per_instruction = 8;

// Neither has a destructor to run.
std::shared_mutex compiler_users;
std::atomic<bool> is_compiler_stopped = false;

/// Keeps `stop_compiler` waiting.
std::shared_lock<std::shared_mutex> use_compiler() {
  std::shared_lock use(compiler_users);
  if (is_compiler_stopped) {
    throw ptx::error(1, "the program is exiting");
  }
  return use;
}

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

void add_in_postorder(const module_info &module, size_t index, std::set<size_t> &known,
                      std::vector<size_t> &order) {
  if (known.insert(index).second) {
    for (const size_t callee : module.possible_callees(module.functions[index])) {
      add_in_postorder(module, callee, known, order);
    }
    order.push_back(index);
  }
}

/// The functions that `root` can reach, each after its callees.
std::vector<size_t> reachable_from(const module_info &module, size_t root) {
  std::set<size_t> known;
  std::vector<size_t> order;
  add_in_postorder(module, root, known, order);
  return order;
}

} // namespace

void start_compiler() {
  jit compiler;
  builder ir(compiler.module().getContext());
  auto *const function =
      llvm::Function::Create(llvm::FunctionType::get(ir.getVoidTy(), {ir.getPtrTy()}, false),
                             llvm::Function::ExternalLinkage, "start", compiler.module());
  ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", function));
  ir.CreateCall(function, {function->getArg(0)});
  ir.CreateRetVoid();
  compiler.compile(function, back_end::optimizing);
  compiler.lookup(*function, back_end::optimizing);
}

void stop_compiler() {
  is_compiler_stopped = true;
  const std::scoped_lock after_all_users(compiler_users);
}

compiled_module::compiled_module(const ptx::outline &outline, const placement &where,
                                 const modes &mode)
    : module_info{std::vector<compiled_function>(outline.functions.size())},
      jit_(std::make_unique<jit>()),
      context_(std::make_unique<module_lowering>(
          module_lowering{outline, where, mode, *this, may_rely_on_lockstep(outline.source()),
                          is_uniform_simt(outline.source())})) {
  const auto use = use_compiler();
  ptx::check_declarations(outline);
  declare_functions(*context_, jit_->module());
  scan_variables(*context_);
  for (const ptx::function &item : outline.functions) {
    if (item.body) {
      function_lowering(*context_, item).lower(lower_instruction);
    }
  }
  for (const auto &[info, item] : llvm::zip(functions, outline.functions)) {
    info.is_callable &= item.body.has_value();
  }
  context_->is_validating = false;
  context_->valid_shapes = {};
}

compiled_module::~compiled_module() = default;

lowered_kernel compiled_module::lower_kernel(size_t index) {
  const auto use = use_compiler();
  const std::scoped_lock lock(mutex_);
  const std::vector<size_t> reached = reachable_from(*this, index);
  std::vector<size_t> fresh = reached;
  std::erase_if(fresh, [&](size_t each) { return functions[each].is_lowered; });
  for (const size_t each : fresh) {
    context_->functions[each]->deleteBody(); // An earlier attempt may have failed.
    function_lowering(*context_, context_->outline.functions[each]).lower(lower_instruction);
  }
  place_convergence_points(jit_->module(), context_->functions, fresh, *this, convergence_points_);
  for (const size_t each : fresh) {
    const llvm::Function &lowered = *context_->functions[each];
    jit::verify(lowered);
    functions[each].native_frame += native_bytes_per_instruction * lowered.getInstructionCount();
    functions[each].is_lowered = true;
  }

  lowered_kernel result = {.convergence_points =
                               functions[index].reaches_volatile ? convergence_points_ : 0};
  // Callees come first, but for those that recurse, which count as nothing here.
  std::unordered_map<size_t, size_t> stacks;
  for (const size_t each : reached) {
    const compiled_function &info = functions[each];
    size_t below = 0;
    for (const size_t callee : possible_callees(info)) {
      below = std::max(below, stacks[callee]);
    }
    stacks[each] = below + info.native_frame;
    result.largest_native_frame = std::max(result.largest_native_frame, info.native_frame);
    result.result_uses.insert(info.result_uses.begin(), info.result_uses.end());
    result.used_words.insert(info.used_words.begin(), info.used_words.end());
  }
  result.native_stack = stacks[index];
  return result;
}

device_function compiled_module::entry(size_t index, bool calls_indirectly, back_end effort) {
  const auto use = use_compiler();
  const std::scoped_lock lock(mutex_);
  const auto code_of = [&](size_t which) {
    return jit_->lookup(*context_->functions[which], effort).toPtr<device_function>();
  };
  if (calls_indirectly && callable_code_ < effort) {
    std::vector<llvm::Function *> callable;
    for (size_t other = 0; other < functions.size(); ++other) {
      if (functions[other].is_callable) {
        callable.push_back(context_->functions[other]);
      }
    }
    jit_->compile(callable, effort);
    for (size_t other = 0; other < functions.size(); ++other) {
      functions[other].entry = functions[other].is_callable ? code_of(other) : nullptr;
    }
    callable_code_ = effort;
  }
  jit_->compile(context_->functions[index], effort);
  return code_of(index);
}

std::optional<loop_code> compiled_module::loops(size_t index, const loop_shape &shape) {
  const auto use = use_compiler();
  const std::scoped_lock lock(mutex_);
  return jit_->compile_loops(*context_->functions[index], shape);
}

} // namespace ptxrt::cpu::lower
