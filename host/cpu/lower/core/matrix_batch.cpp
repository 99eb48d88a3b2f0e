#include "cpu/lower/core/matrix_batch.hpp"

#include "cpu/lower/core/instruction.hpp"
#include "cpu/lower/passes/shadow.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr size_t value_layer = offsetof(matrix::register_file, values);
constexpr size_t shadow_layer = offsetof(matrix::register_file, shadows);
/// A product of doubles has 16 words of A, and 8 each of B, C and D.
constexpr size_t max_registers_per_instruction = 40;

constexpr auto matrix_opcodes =
    std::to_array<std::string_view>({"ldmatrix", "stmatrix", "movmatrix", "mma", "wmma"});
/// These touch only the registers that they name.
constexpr auto register_opcodes =
    std::to_array<std::string_view>({"add", "sub", "mul", "mad", "shl", "shr", "and", "or", "xor",
                                     "mov", "cvt", "cvta", "setp", "selp", "bfe", "prmt"});

} // namespace

void matrix_batch::meet(instruction_lowering &op, const ptx::instruction &source) {
  if (instructions_.empty()) {
    return;
  }
  const bool joins = !source.guard && llvm::is_contained(matrix_opcodes, source.opcode);
  if (!joins && !llvm::is_contained(register_opcodes, source.opcode)) {
    end();
  }
  for (const ptx::operand &each : op.operands) {
    // Only fragments, which are in braces, can pass within the batch.
    if ((!joins || each.form != ptx::operand::kind::vector) && names_result(op, each)) {
      end();
    }
  }
}

void matrix_batch::end() {
  if (instructions_.empty()) {
    return;
  }
  builder &ir = function_.ir;
  if (llvm::any_of(instructions_, std::mem_fn(&matrix::instruction::loads))) {
    function_.mark_effect(memory_effect::plain_load);
  }
  if (llvm::any_of(instructions_, std::mem_fn(&matrix::instruction::stores))) {
    function_.mark_effect(memory_effect::plain_store);
  }
  if (!function_.module.is_validating) {
    ir.call(matrix::execute, function_.thread,
            ir.host_pointer(&function_.module.matrix_batches.emplace_back(instructions_)));
  }
  for (const auto &[storage, from] : results_) {
    value bits = load(value_layer, from);
    if (function_.module.mode.check) {
      bits = with_shadow(ir, ir.resize(bits, 64),
                         ir.resize(ir.CreateNot(load(shadow_layer, from)), 64));
    }
    ir.CreateStore(ir.resize(bits, from.width), storage);
  }
  instructions_.clear();
  results_.clear();
  writes_vector_ = false;
}

void matrix_batch::begin_instruction() {
  if (used_registers_ + max_registers_per_instruction > std::tuple_size_v<matrix::warp_registers>) {
    end();
  }
  if (instructions_.empty()) {
    builder &ir = function_.ir;
    used_registers_ = 0;
    own_words_ = ir.CreateGEP(ir.getInt32Ty(), ir.call(matrix::registers, function_.thread),
                              ir.load_invariant(function_.thread, &thread_state::lane));
  }
}

matrix::register_index matrix_batch::pass(value bits) {
  builder &ir = function_.ir;
  const size_t first = used_registers_;
  for (size_t word = 0; word < bits->getType()->getIntegerBitWidth() / 32; ++word) {
    ir.CreateStore(ir.part(bits, word, 32), own_word(value_layer, used_registers_));
    if (function_.module.mode.check) {
      ir.CreateStore(ir.CreateNot(ir.part(get_shadow(ir, bits), word, 32)),
                     own_word(shadow_layer, used_registers_));
    }
    ++used_registers_;
  }
  return first;
}

matrix::register_index matrix_batch::read(instruction_lowering &op, const ptx::operand &from,
                                          ptx::type as) {
  const value bits = op.ir.CreateBitCast(op.read(from, as), op.ir.getIntNTy(as.width));
  const variable *named = op.find_register(from);
  const auto *const found = named == nullptr ? results_.end() : results_.find(named->storage);
  return found == results_.end() ? pass(bits) : found->second.first;
}

matrix::register_index matrix_batch::make_result(ptx::type as) {
  return std::exchange(used_registers_, used_registers_ + as.width / 32);
}

void matrix_batch::write(instruction_lowering &op, const ptx::operand &to, ptx::type as,
                         matrix::register_index result) {
  if (const value storage = op.checked_result(to, as, type_check::strict).first) {
    results_[storage] = {result, as.width};
    writes_vector_ |= !to.component.empty();
  }
}

void matrix_batch::add(const instruction_lowering &op, const matrix::instruction &operation) {
  instructions_.push_back(operation);
  if (op.is_guarded() || writes_vector_ || function_.module.is_validating) {
    end();
  }
}

bool matrix_batch::names_result(instruction_lowering &op, const ptx::operand &operand) const {
  const variable *named = op.find_register(operand);
  return (named != nullptr && results_.contains(named->storage)) ||
         llvm::any_of(operand.items, [&](const auto &item) { return names_result(op, item); });
}

value matrix_batch::own_word(size_t layer, size_t index) {
  return function_.ir.offset(own_words_, layer + index * sizeof(matrix::warp_register));
}

value matrix_batch::load(size_t layer, result from) {
  builder &ir = function_.ir;
  llvm::SmallVector<value, 2> words;
  for (size_t word = 0; word < from.width / 32; ++word) {
    words.push_back(ir.CreateLoad(ir.getInt32Ty(), own_word(layer, from.first + word)));
  }
  return ir.concat(words);
}

} // namespace ptxrt::cpu::lower
