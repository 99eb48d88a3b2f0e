// Control flow: branches, calls, ret, exit, trap and nanosleep.
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

/// The name of a label, a function or a parameter.
std::string_view bare_name(const instruction_lowering &op, const ptx::operand &operand) {
  if (operand.form != kind::name || operand.is_negated || operand.value != 0 ||
      !operand.component.empty()) {
    op.fail("an operand must be a name, with nothing around it");
  }
  return operand.name;
}

template <class Kind>
Kind find_named(instruction_lowering &op, std::string_view name, std::string_view what) {
  const Kind *found = op.function.symbols.find_as<Kind>(name);
  if (found == nullptr) {
    op.fail("'{}' is not {} of this function", name, what);
  }
  return *found;
}

/// A backward jump costs fuel. Every loop has one, so no thread can starve the others.
llvm::BasicBlock *jump_target(instruction_lowering &op, const jump_label &label) {
  if (label.is_placed) {
    op.function.spend_fuel(1);
  }
  return label.target;
}

void branch(instruction_lowering &op) {
  op.take(".uni");
  op.ir.CreateBr(
      jump_target(op, find_named<jump_label>(op, bare_name(op, op.operands[0]), "a label")));
}

void branch_by_index(instruction_lowering &op) {
  builder &ir = op.ir;
  op.require_one_of({".idx"});
  op.take(".uni");
  const auto table =
      find_named<jump_table>(op, bare_name(op, op.operands[1]), "a .branchtargets list");
  llvm::BasicBlock *outside = ir.new_block();
  llvm::SwitchInst *choice =
      ir.CreateSwitch(initialised_condition(op, op.in(0, ptx::u32)), outside);
  for (const jump_label *label : table) {
    ir.SetInsertPoint(ir.new_block());
    choice->addCase(ir.getInt32(choice->getNumCases()), ir.GetInsertBlock());
    ir.CreateBr(jump_target(op, *label));
  }
  ir.SetInsertPoint(outside);
  ir.call_noreturn(services::fail, op.function.thread, services::fault::branch_index, op.line());
}

struct callee {
  const std::vector<ptx::declaration> &results;
  const std::vector<ptx::declaration> &parameters;
  value code;
};

callee direct_callee(instruction_lowering &op, std::string_view name) {
  const ptx::function *target = op.module.outline.find_function(name);
  if (target == nullptr || target->is_kernel) {
    op.fail("'{}' is not a declared device function", name);
  }
  ptx::require_declared(op.module.outline, name, op.line());
  if (target->body) {
    op.function.info.callees.insert(op.module.index_of(*target));
    op.function.mark_effect(memory_effect::call, op.module.index_of(*target));
    return {target->results, target->parameters, op.module.functions[op.module.index_of(*target)]};
  }
  const services::system_call *known = services::find_system_call(name);
  if (name.starts_with("__cudaCDP")) {
    op.refuse("it calls '{}', but the device has no launches from kernels, and no CUDA runtime "
              "for them",
              name);
  }
  if (known == nullptr) {
    op.refuse("function '{}' is declared, but not defined", name);
  }
  if (const frame_layout layout(target->results, target->parameters);
      layout.result_sizes != known->result_sizes ||
      layout.parameter_sizes != known->parameter_sizes) {
    op.fail("the declaration of '{}' does not match the system call", name);
  }
  op.function.mark_effect(memory_effect::plain_store);
  return {target->results, target->parameters, op.ir.host_pointer(known->entry)};
}

/// The first function in an array of them, which a call may name in place of a prototype.
const ptx::function *first_in_call_table(instruction_lowering &op, std::string_view name) {
  const variable *inner = op.function.find_variable(name);
  const ptx::declaration *table =
      inner != nullptr ? &inner->declared : op.module.outline.find_variable(name);
  return table == nullptr || table->initializer.size() < 2
             ? nullptr
             : op.module.outline.find_function(table->initializer[1].text);
}

/// `prototype` is a function or a `.callprototype`.
callee indirect_callee(instruction_lowering &op, const ptx::operand &pointer,
                       const auto *prototype) {
  const uint64_t signature = frame_layout(prototype->results, prototype->parameters).signature;
  op.function.info.indirect_signatures.insert(signature);
  op.function.mark_effect(memory_effect::indirect_call);
  return {prototype->results, prototype->parameters,
          op.call_service(services::resolve_call,
                          initialised_condition(op, op.read(pointer, ptx::u64)), signature,
                          op.line())};
}

callee find_indirect_callee(instruction_lowering &op, const ptx::operand &pointer,
                            std::string_view name) {
  if (const ptx::function *first = first_in_call_table(op, name)) {
    return indirect_callee(op, pointer, first);
  }
  return indirect_callee(op, pointer,
                         find_named<const ptx::call_prototype *>(op, name, "a .callprototype"));
}

void copy_scalar(instruction_lowering &op, const ptx::operand &actual, ptx::type as, value slot,
                 bool is_result) {
  if (is_result) {
    op.write(actual, op.ir.CreateLoad(op.type_of(as), slot), as);
  } else {
    op.ir.CreateStore(op.read(actual, as), slot);
  }
}

/// Copies between an operand of the call and its slot in the frame.
void copy_call_operand(instruction_lowering &op, const ptx::operand &actual,
                       const ptx::declaration &formal, value slot, bool is_result) {
  builder &ir = op.ir;
  const variable *named = op.function.find_variable(actual.name);
  if (named != nullptr && named->declared.where == ptx::space::param) {
    const std::string_view name = bare_name(op, actual);
    if (is_result && named->use == parameter_use::kernel_input) {
      op.fail("parameter '{}' is read-only", name);
    }
    if (named->declared.size() != formal.size()) {
      op.fail("'{}' has {} bytes, and the callee's has {}", name, named->declared.size(),
              formal.size());
    }
    ir.CreateMemCpy(is_result ? named->storage : slot, {}, is_result ? slot : named->storage, {},
                    formal.size());
  } else if (formal.vector_length == formal.count && formal.count != 1) {
    for (const auto &[index, element] : llvm::enumerate(op.elements(actual, formal.count))) {
      copy_scalar(op, element, formal.element, ir.offset(slot, index * formal.element.size()),
                  is_result);
    }
  } else if (formal.is_aggregate) {
    op.fail("an array must be passed in a .param variable");
  } else {
    copy_scalar(op, actual, formal.element, slot, is_result);
  }
}

/// The operands are: (results), function, (arguments), prototype. All but the function are
/// optional.
void call(instruction_lowering &op) {
  builder &ir = op.ir;
  op.take(".uni");
  size_t next = 0;
  const auto take_list = [&] {
    return next < op.operands.size() && op.operands[next].form == kind::list
               ? op.operands[next++].items
               : std::vector<ptx::operand>{};
  };
  const auto take_name = [&] {
    return next < op.operands.size() ? op.operands[next++] : ptx::operand{};
  };
  const std::vector<ptx::operand> results = take_list();
  const ptx::operand target = take_name();
  const std::vector<ptx::operand> arguments = take_list();
  const callee called = op.find_register(target) == nullptr
                            ? direct_callee(op, bare_name(op, target))
                            : find_indirect_callee(op, target, bare_name(op, take_name()));
  op.require_operands(next);
  if (results.size() != called.results.size() || arguments.size() != called.parameters.size()) {
    op.fail("'{}' has {} result(s) and {} parameter(s)", target.name, called.results.size(),
            called.parameters.size());
  }

  if (ptx::is_variadic(called.parameters)) {
    op.refuse("the CPU device does not support a parameter of open size");
  }

  const frame_layout layout(called.results, called.parameters);
  const value frame = op.function.allocate(ir.getInt8Ty(), layout.size + frame_alignment);
  for (size_t index = 0; index < arguments.size(); ++index) {
    copy_call_operand(op, arguments[index], called.parameters[index],
                      ir.offset(frame, layout.offsets[results.size() + index]), false);
  }
  const value thread = op.function.thread;
  const value depth = ir.load(thread, &thread_state::call_depth);
  ir.CreateStore(
      ir.getInt32(op.line()),
      ir.CreateGEP(ir.getInt32Ty(), ir.load_invariant(thread, &thread_state::call_lines), depth));
  ir.store(thread, &thread_state::call_depth, ir.CreateAdd(depth, ir.getInt32(1)));
  instrument_maths_call(op, target.name, layout, frame, [&] {
    ir.CreateCall(ir.GetInsertBlock()->getParent()->getFunctionType(), called.code,
                  {thread, frame});
    ir.store(thread, &thread_state::call_depth, depth);
  });
  for (size_t index = 0; index < results.size(); ++index) {
    copy_call_operand(op, results[index], called.results[index],
                      ir.offset(frame, layout.offsets[index]), true);
  }
  instrument_return(op);
}

void return_to_caller(instruction_lowering &op) {
  op.take(".uni");
  op.ir.CreateBr(op.function.exit);
}

void trap(instruction_lowering &op) {
  op.ir.call_noreturn(services::fail, op.function.thread, services::fault::trap, op.line());
}

const table<rule> control_rules = {
    {"bra", "", 1, 1, branch},
    {"brx", "", 2, 2, branch_by_index},
    {"call", "", 1, 4, call},
    {"ret", "", 0, 0, return_to_caller},
    {"exit", "", 0, 0,
     [](auto &op) { op.ir.call_noreturn(services::exit_thread, op.function.thread); }},
    {"trap", "", 0, 0, trap},
    {"brkpt", "", 0, 0, trap},
    {"nanosleep", ".u32", 1, 1,
     [](auto &op) { op.call_service(services::sleep, op.in(0), op.line()); }},
};

const table<requirement> control_requirements = {
    {"brx", 30, 60},
    {"nanosleep", 70, 62},
};

} // namespace
} // namespace ptxrt::cpu::lower
