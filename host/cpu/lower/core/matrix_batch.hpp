// Collects consecutive tensor-core instructions into one batch of abi/matrix.hpp.
//
// A batch stays open across arithmetic that names none of its results, such as that of addresses.
// Its instructions pass results to each other in the warp's registers, and the lane's own registers
// get them when the batch ends.
#pragma once

#include "cpu/abi/matrix.hpp"
#include "cpu/lower/support/builder.hpp"
#include "cpu/ptx/body.hpp"

#include <llvm/ADT/MapVector.h>

namespace ptxrt::cpu::lower {

class function_lowering;
class instruction_lowering;

class matrix_batch {
public:
  explicit matrix_batch(function_lowering &function) : function_(function) {}

  /// Ends the batch, unless this instruction may join it or run ahead of it.
  void meet(instruction_lowering &op, const ptx::instruction &source);
  /// Emits the call that runs the batch, if there is one, and the copies of its results.
  void end();

  // A tensor-core instruction calls `begin_instruction`, passes its operands, and calls `add`.
  void begin_instruction();
  // Each of these returns the first of the one or two warp registers that hold the value.
  matrix::register_index pass(value bits);
  matrix::register_index read(instruction_lowering &op, const ptx::operand &from, ptx::type as);
  matrix::register_index make_result(ptx::type as);
  /// Makes a result the value of one of the lane's registers.
  void write(instruction_lowering &op, const ptx::operand &to, ptx::type as,
             matrix::register_index result);
  void add(const instruction_lowering &op, const matrix::instruction &operation);

private:
  struct result {
    matrix::register_index first;
    uint32_t width;
  };

  bool names_result(instruction_lowering &op, const ptx::operand &operand) const;
  value own_word(size_t layer, size_t index);
  value load(size_t layer, result from);

  function_lowering &function_;
  matrix::batch instructions_;
  llvm::MapVector<value, result> results_; ///< By the storage of the lane's register.
  value own_words_ = nullptr;              ///< The lane's word of the first warp register.
  size_t used_registers_ = 0;
  bool writes_vector_ = false; ///< `results_` cannot be searched for a vector's components.
};

} // namespace ptxrt::cpu::lower
