// What generated code passes to the executor for a tensor-core instruction.
//
// The 32 lanes of a warp hold a matrix together, and each lane's share is its fragment. A lane puts
// its fragments into a `frame` and waits. The last to arrive runs the instruction for all of them.
#pragma once

#include "cpu/abi/thread.hpp"
#include "narrow_float.hpp"
#include "ptx/declaration.hpp"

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
  uint8_t unused;
  shape a, b, c, d;
  uint32_t padding;

  constexpr bool accesses_memory() const {
    return what != opcode::transpose && what < opcode::multiply;
  }
};
static_assert(std::has_unique_object_representations_v<instruction>);

/// D takes the place of C.
struct frame {
  instruction operation;
  uint64_t address; ///< Generic.
  uint64_t stride;  ///< In elements.
  std::array<std::byte, 64> a;
  std::array<std::byte, 32> b;
  std::array<std::byte, 32> c;
};

/// A `device_function` whose frame is a `frame`. So under `--check` it gets the frame's shadow.
void execute(thread_state *thread, std::byte *operands);

} // namespace ptxrt::cpu::matrix
