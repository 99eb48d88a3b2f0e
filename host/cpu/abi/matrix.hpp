// What generated code passes to the executor for a tensor-core instruction.
//
// The 32 lanes of a warp hold a matrix together, and each lane's share is its fragment. Suspending
// 32 lanes costs more than a product, so instructions run in batches. A lane copies the batch's
// inputs to its warp's `register_file` and waits, and the last to arrive runs the batch for all.
#pragma once

#include "cpu/abi/thread.hpp"
#include "narrow_float.hpp"
#include "ptx/declaration.hpp"

#include <vector>

namespace ptxrt::cpu::matrix {

enum class element : uint8_t { s8, u8, f16, bf16, tf32, f32, s32, f64 };

constexpr uint32_t size_of(element type) {
  return type <= element::u8 ? 1 : type <= element::bf16 ? 2 : type == element::f64 ? 8 : 4;
}

/// A matrix's part in D = A * B + C. D is an accumulator too.
enum class role : uint8_t { a, b, accumulator };

/// A matrix in fragments. B is transposed, so that k runs along the rows of both factors.
struct shape {
  role use;
  element type;
  uint8_t rows;
  uint8_t columns;

  constexpr uint32_t row_bytes() const { return columns * size_of(type); }
  constexpr uint32_t bytes() const { return rows * row_bytes(); }
  constexpr uint32_t fragment_bytes() const { return bytes() / 32; }
};

/// One word of each lane.
using warp_register = std::array<uint32_t, 32>;
using register_index = uint8_t;
using warp_registers = std::array<warp_register, 256>;

struct alignas(64) register_file {
  warp_registers values;
  warp_registers shadows; ///< Under `--check`. As in memory, a set bit means initialised.
};

/// A matrix, and the register of each word of its fragments.
struct operand : shape {
  std::array<register_index, 16> registers;
};

enum class opcode : uint8_t {
  load_rows,  ///< `ldmatrix`, to D.
  store_rows, ///< `stmatrix`, from A.
  transpose,  ///< `movmatrix`, from A to D.
  load,       ///< `wmma.load`, to D.
  store,      ///< `wmma.store`, from A.
  multiply,
  multiply_in_quads ///< `mma.m8n8k4` on .f16, which makes four products, each in eight lanes.
};

struct instruction {
  uint32_t line;
  opcode what;
  ptx::space where;
  rounding mode;   ///< For .f64.
  uint8_t depth;   ///< How many floating-point products are summed before each rounding.
  bool saturates;  ///< Integers clamp, and floats stay finite.
  bool transposes; ///< The matrix in memory, or A, is stored by columns.
  bool has_b_by_rows;
  operand a, b, c, d;
  register_index address; ///< Generic. The next register has its high word.
  register_index stride;  ///< In elements.

  constexpr bool loads() const { return what == opcode::load || what == opcode::load_rows; }
  constexpr bool stores() const { return what == opcode::store || what == opcode::store_rows; }
};

using batch = std::vector<instruction>;

/// Of the thread's warp. Between batches, a lane may use its own word of each register.
register_file *registers(thread_state *thread);
void execute(thread_state *thread, const batch *instructions);

} // namespace ptxrt::cpu::matrix
