// Branches, calls, and the ways in which a thread ends or pauses.
#include "cpu/abi/services.hpp"
#include "cpu/abi/system_calls.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/passes/convergence.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

using kind = ptx::operand::kind;

/// Of a label, a function or a parameter.
std::string_view bare_name(const step &s, const ptx::operand &operand) {
  if (operand.form != kind::name || operand.is_negated || operand.value != 0 ||
      !operand.component.empty()) {
    s.fail("an operand must be a name, with nothing around it");
  }
  return operand.name;
}

template <class Kind> Kind find_named(step &s, std::string_view name, std::string_view what) {
  const Kind *found = s.function.names.find_as<Kind>(name);
  if (found == nullptr) {
    s.fail("'{}' is not {} of this function", name, what);
  }
  return *found;
}

/// Every loop has a jump backward, so no thread can keep the others from running.
llvm::BasicBlock *jump_target(step &s, std::string_view name) {
  const auto label = find_named<jump_label>(s, name, "a label");
  if (label.is_placed) {
    s.function.spend_fuel(1);
  }
  return label.target;
}

void branch(step &s) {
  s.take(".uni");
  s.ir.CreateBr(jump_target(s, bare_name(s, s.operands[0])));
}

void branch_by_index(step &s) {
  builder &ir = s.ir;
  s.require_one_of({".idx"});
  s.take(".uni");
  const auto *table = find_named<const ptx::branch_targets *>(s, bare_name(s, s.operands[1]),
                                                              "a .branchtargets list");
  llvm::BasicBlock *outside = ir.new_block();
  llvm::SwitchInst *choice = ir.CreateSwitch(decide_by(s, s.in(0, ptx::u32)), outside);
  for (const std::string_view name : table->targets) {
    ir.SetInsertPoint(ir.new_block());
    choice->addCase(ir.getInt32(choice->getNumCases()), ir.GetInsertBlock());
    ir.CreateBr(jump_target(s, name));
  }
  ir.SetInsertPoint(outside);
  ir.leave_by(services::fail, s.function.thread, services::fault::branch_index, s.line());
}

struct callee {
  const std::vector<ptx::declaration> &results;
  const std::vector<ptx::declaration> &parameters;
  value code;
};

callee direct_callee(step &s, std::string_view name) {
  const module_context &module = s.function.module;
  const ptx::function *target = module.outline.find_function(name);
  if (target == nullptr || target->is_kernel) {
    s.fail("'{}' is not a declared device function", name);
  }
  ptx::require_declared(module.outline, name, s.line());
  if (target->body) {
    s.function.facts.callees.insert(module.index_of(*target));
    mark_effect(s.function, memory_effect::call, module.index_of(*target));
    return {target->results, target->parameters, module.functions[module.index_of(*target)]};
  }
  const system_call *known = find_system_call(name);
  if (known == nullptr) {
    s.fail("function '{}' is declared, but not defined", name);
  }
  if (const frame_layout layout(target->results, target->parameters);
      layout.result_sizes != known->result_sizes ||
      layout.parameter_sizes != known->parameter_sizes) {
    s.fail("the declaration of '{}' does not match the system call", name);
  }
  mark_effect(s.function, memory_effect::plain_store);
  return {target->results, target->parameters,
          s.ir.host_pointer(reinterpret_cast<const void *>(known->entry))};
}

callee indirect_callee(step &s, const ptx::operand &pointer, std::string_view prototype_name) {
  const auto *prototype =
      find_named<const ptx::call_prototype *>(s, prototype_name, "a .callprototype");
  s.function.facts.calls_indirectly = true;
  mark_effect(s.function, memory_effect::indirect_call);
  return {prototype->results, prototype->parameters,
          s.ir.call(services::resolve_call, s.function.thread,
                    decide_by(s, s.read(pointer, ptx::u64)),
                    frame_layout(prototype->results, prototype->parameters).signature, s.line())};
}

/// Copies between an operand of the call and its slot in the frame.
void transfer(step &s, const ptx::operand &actual, const ptx::declaration &formal, value slot,
              bool is_result) {
  builder &ir = s.ir;
  const variable *named = s.function.find_variable(actual.name);
  if (named != nullptr && named->declared.where == ptx::space::param) {
    const std::string_view name = bare_name(s, actual);
    if (is_result && named->use == parameter_use::of_kernel) {
      s.fail("parameter '{}' is read-only", name);
    }
    if (named->declared.size() != formal.size()) {
      s.fail("'{}' has {} bytes, and the callee's has {}", name, named->declared.size(),
             formal.size());
    }
    ir.CreateMemCpy(is_result ? named->storage : slot, {}, is_result ? slot : named->storage, {},
                    formal.size());
  } else if (formal.is_aggregate) {
    s.fail("an array must be passed in a .param variable");
  } else if (is_result) {
    s.write(actual, ir.CreateLoad(s.type_of(formal.element), slot), formal.element);
  } else {
    ir.CreateStore(s.read(actual, formal.element), slot);
  }
}

/// The operands are: (results), function, (arguments), prototype. All but the function are
/// optional.
void call(step &s) {
  builder &ir = s.ir;
  s.take(".uni");
  size_t next = 0;
  const auto take_list = [&] {
    return next < s.operands.size() && s.operands[next].form == kind::list
               ? s.operands[next++].items
               : std::vector<ptx::operand>{};
  };
  const auto take_name = [&] {
    return next < s.operands.size() ? s.operands[next++] : ptx::operand{};
  };
  const std::vector<ptx::operand> results = take_list();
  const ptx::operand target = take_name();
  const std::vector<ptx::operand> arguments = take_list();
  const callee called = s.find_register(target) == nullptr
                            ? direct_callee(s, bare_name(s, target))
                            : indirect_callee(s, target, bare_name(s, take_name()));
  s.require_operands(next);
  if (results.size() != called.results.size() || arguments.size() != called.parameters.size()) {
    s.fail("'{}' has {} result(s) and {} parameter(s)", target.name, called.results.size(),
           called.parameters.size());
  }

  const frame_layout layout(called.results, called.parameters);
  const value frame = s.function.allocate(ir.getInt8Ty(), layout.size + frame_alignment);
  for (size_t index = 0; index < arguments.size(); ++index) {
    transfer(s, arguments[index], called.parameters[index],
             ir.offset(frame, layout.offsets[results.size() + index]), false);
  }
  const value thread = s.function.thread;
  const value depth = ir.get(thread, &thread_state::call_depth);
  ir.CreateStore(
      ir.getInt32(s.line()),
      ir.CreateGEP(ir.getInt32Ty(), ir.fixed(ir.get(thread, &thread_state::call_lines)), depth));
  ir.set(thread, &thread_state::call_depth, ir.CreateAdd(depth, ir.getInt32(1)));
  ir.CreateCall(ir.GetInsertBlock()->getParent()->getFunctionType(), called.code, {thread, frame});
  ir.set(thread, &thread_state::call_depth, depth);
  for (size_t index = 0; index < results.size(); ++index) {
    transfer(s, results[index], called.results[index], ir.offset(frame, layout.offsets[index]),
             true);
  }
  note_return(s);
}

void leave(step &s) {
  s.take(".uni");
  s.ir.CreateBr(s.function.exit);
}

void trap(step &s) {
  s.ir.leave_by(services::fail, s.function.thread, services::fault::trap, s.line());
}

} // namespace

std::span<const rule> control_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"bra", "", 1, 1, branch},
      {"brx", "", 2, 2, branch_by_index},
      {"call", "", 1, 4, call},
      {"ret", "", 0, 0, leave},
      {"exit", "", 0, 0, [](step &s) { s.ir.leave_by(services::exit_thread, s.function.thread); }},
      {"trap", "", 0, 0, trap},
      {"brkpt", "", 0, 0, trap},
      {"nanosleep", ".u32", 1, 1,
       [](step &s) { s.ir.call(services::sleep, s.function.thread, s.in(0)); }},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
