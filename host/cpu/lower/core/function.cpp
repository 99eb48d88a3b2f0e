#include "cpu/lower/core/function.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/instruction_shape.hpp"
#include "cpu/lower/passes/load_uses.hpp"
#include "cpu/lower/passes/shadow.hpp"
#include "cpu/lower/passes/simplify.hpp"
#include "cpu/ptx/declarations.hpp"
#include "cpu/ptx/unsupported.hpp"

namespace ptxrt::cpu::lower {
namespace {

/// Covers a register's spill slots, even after its function is inlined and its loops are peeled.
constexpr size_t native_bytes_per_value = 32;
constexpr size_t native_bytes_per_call = 256;

} // namespace

bool module_lowering::keeps_lockstep() const {
  return may_rely_on_lockstep && !mode.seed && !is_validating;
}

// Kernels may run during the second pass and read `result`, so that pass must not write it again.

void module_lowering::record_scope(memory_scope scope) const {
  if (is_validating && scope == memory_scope::block) {
    result.has_block_scope = true;
  }
}

void module_lowering::take_address_of(std::string_view name) const {
  if (const ptx::function *named = is_validating ? outline.find_function(name) : nullptr) {
    result.functions[index_of(*named)].is_callable = !named->is_kernel;
  }
}

void module_lowering::take_addresses_in(const ptx::declaration &initialized) const {
  for (const ptx::token &word : initialized.initializer) {
    ptx::require_declared_before(outline, word.text, initialized.name, word.line);
    take_address_of(word.text);
  }
}

function_lowering::function_lowering(module_lowering &module, const ptx::function &source)
    : module(module), source(source), info(module.result.functions[module.index_of(source)]),
      ir(module.functions[module.index_of(source)]->getContext()) {}

void function_lowering::lower(instruction_callback lower_instruction) {
  const ptx::block body = ptx::parse_body(source.body.value_or(ptx::token_span{}), module.outline);
  scan(body);
  if (module.may_rely_on_lockstep && !module.is_validating) {
    flow.emplace(source);
  }

  llvm::Function *function = module.functions[module.index_of(source)];
  // The entry block holds only the allocas and the stores that poison them.
  auto *allocations = llvm::BasicBlock::Create(ir.getContext(), "", function);
  ir.SetInsertPoint(allocations);
  llvm::BasicBlock *start = ir.new_block();
  ir.CreateBr(start);
  ir.SetInsertPoint(start);
  exit = ir.new_block();
  thread = function->getArg(0);
  block = ir.load_invariant(thread, &thread_state::block);
  info.native_frame = native_bytes_per_call;

  enter_local_frame();
  // The parameters share a scope with the outermost block.
  symbols.open();
  if (source.is_kernel) {
    declare_kernel_parameters();
  } else {
    declare_function_parameters(function->getArg(1));
  }
  defer_unsupported([&] { ptx::require_supported_head(source); });
  lower_block(body, lower_instruction);
  matrices.end();
  if (module.is_validating) {
    function->deleteBody();
    return;
  }
  if (!info.unsupported.empty()) {
    // No launch gets here, but the function may be compiled as a target of indirect calls.
    function->deleteBody();
    ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", function));
    ir.call_noreturn(services::fail, thread, services::fault::trap, source.line);
    return;
  }

  ir.CreateBr(exit);
  ir.SetInsertPoint(exit);
  for (const auto &[to, from, size] : copies_at_exit_) {
    ir.CreateMemCpy(to, {}, from, {}, size);
  }
  ir.store(thread, &thread_state::local_top, caller_top_);
  ir.CreateRetVoid();
  if (flow) {
    flow->prune_polls();
    if (module.mode.check) {
      classify_reads(*flow, *function, info.result_uses);
    }
  }
  if (module.mode.check) {
    instrument_shadow(*function);
  }
  lower_shared_atomics(*function);
}

void function_lowering::validate(const ptx::instruction &instruction,
                                 instruction_callback lower_instruction) {
  std::optional<std::string> shape = shape_of(instruction, symbols, source.is_kernel);
  if (shape && module.valid_shapes.contains(*shape)) {
    return;
  }
  lower_instruction(*this, instruction);
  if (shape) {
    module.valid_shapes.insert(std::move(*shape));
  }
}

void function_lowering::defer_unsupported(llvm::function_ref<void()> step) try {
  step();
} catch (const ptx::error &problem) {
  // The rules do not cover all that newer targets have, and so cannot tell new from wrong there.
  if (dynamic_cast<const ptx::unsupported *>(&problem) == nullptr &&
      module.outline.architecture <= limits::architecture) {
    throw;
  }
  if (info.unsupported.empty()) {
    info.unsupported = problem.what();
  }
  // The rest of the function is still checked.
  ir.SetInsertPoint(ir.new_block());
}

void function_lowering::lower_block(const ptx::block &body,
                                    instruction_callback lower_instruction) {
  // Labels are declared first, as only they may be used before their definition.
  for (const auto &statement : body.statements) {
    if (const auto *item = std::get_if<ptx::label>(&statement)) {
      symbols.add(item->line, item->name, jump_label{ir.new_block()});
    }
  }
  for (const auto &statement : body.statements) {
    if (const auto *instruction = std::get_if<ptx::instruction>(&statement)) {
      following = std::span(body.statements).subspan(&statement - body.statements.data() + 1);
      if (module.mode.stats && !module.is_validating) {
        ir.store(thread, &thread_state::instructions,
                 ir.CreateAdd(ir.load(thread, &thread_state::instructions), ir.getInt64(1)));
      }
      defer_unsupported([&] {
        module.is_validating ? validate(*instruction, lower_instruction)
                             : lower_instruction(*this, *instruction);
      });
    } else if (const auto *item = std::get_if<ptx::declaration>(&statement)) {
      declare(*item);
      if (flow) {
        flow->redeclare(item->name);
      }
    } else if (const auto *table = std::get_if<ptx::branch_targets>(&statement)) {
      jump_table labels;
      table->for_each_target([&](std::string_view name) {
        if (labels.emplace_back(symbols.find_as<jump_label>(name)) == nullptr) {
          throw ptx::error(table->self.line, "'{}' is not a label of this function", name);
        }
      });
      symbols.add(table->self.line, table->self.name, std::move(labels));
    } else if (const auto *prototype = std::get_if<ptx::call_prototype>(&statement)) {
      symbols.add(prototype->self.line, prototype->self.name, prototype);
    } else if (const auto *inner = std::get_if<ptx::block>(&statement)) {
      symbols.open();
      lower_block(*inner, lower_instruction);
      symbols.close();
    } else if (const auto *place = std::get_if<ptx::label>(&statement)) {
      jump_label &here = *symbols.find_as<jump_label>(place->name);
      here.is_placed = true;
      matrices.end();
      ir.CreateBr(here.target);
      ir.SetInsertPoint(here.target);
    }
  }
}

variable *function_lowering::find_variable(std::string_view name) {
  auto *found = symbols.find_as<variable>(name);
  if (found == nullptr || found->storage != nullptr) {
    return found;
  }
  if (const ptx::declaration &item = found->declared; item.where == ptx::space::reg) {
    found->storage = allocate(ir.getIntNTy(item.count * item.element.width));
  } else if (item.where == ptx::space::param) {
    found->storage = allocate(ir.getInt8Ty(), padded_size(item));
  }
  return found;
}

value function_lowering::allocate(llvm::Type *type, uint64_t count) {
  const builder::InsertPointGuard restore(ir);
  ir.SetInsertPoint(ir.GetInsertBlock()->getParent()->getEntryBlock().getTerminator());
  llvm::AllocaInst *storage =
      ir.CreateAlloca(count == 1 ? type : llvm::ArrayType::get(type, count));
  storage->setAlignment(llvm::Align(frame_alignment));
  const unsigned width = type->getIntegerBitWidth();
  if (count == 1) {
    ir.CreateStore(ir.getInt(llvm::APInt::getSplat(128, llvm::APInt(8, poison)).trunc(width)),
                   storage);
  } else {
    ir.CreateMemSet(storage, ir.getInt8(poison), count, {});
  }
  info.native_frame += native_bytes_per_value + (count == 1 ? 0 : 2 * count);
  return storage;
}

void function_lowering::spend_fuel(uint32_t amount) {
  const value left = ir.CreateSub(ir.load(thread, &thread_state::fuel), ir.getInt32(amount));
  ir.store(thread, &thread_state::fuel, left);
  ir.if_then(ir.CreateIsNeg(left), [&] { ir.call_cold(services::yield, thread, line); });
}

void function_lowering::mark_effect(memory_effect effect, size_t callee) {
  if (module.is_validating && is_volatile(effect)) {
    module.result.has_volatile = true;
  }
  if (module.keeps_lockstep()) {
    lower::mark_effect(ir, effect, callee, line);
  }
}

void function_lowering::fail_if(value condition, services::fault what, uint32_t at) {
  ir.if_then(condition, [&] { ir.call_noreturn(services::fail, thread, what, at); });
}

value function_lowering::local_top() {
  return info.grows_frame ? ir.load(thread, &thread_state::local_top) : frame_top_;
}

value function_lowering::carry_flag() {
  if (carry_ == nullptr) {
    carry_ = allocate(ir.getInt1Ty());
  }
  return carry_;
}

} // namespace ptxrt::cpu::lower
