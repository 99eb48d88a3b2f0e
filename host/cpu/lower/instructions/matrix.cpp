// The tensor-core instructions. Each joins a batch of abi/matrix.hpp, which the executor runs.
#include "cpu/abi/matrix.hpp"

#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

using matrix::element;
using matrix::role;

/// In the order of `element`.
constexpr std::array<std::string_view, 8> element_names = {".s8",   ".u8",  ".f16", ".bf16",
                                                           ".tf32", ".f32", ".s32", ".f64"};

element take_element(instruction_lowering &op, std::string_view allowed) {
  return static_cast<element>(std::ranges::find(element_names, op.take_type(allowed).name) -
                              element_names.begin());
}

/// The type that the rule was chosen by.
element first_element(const instruction_lowering &op) {
  return static_cast<element>(std::ranges::find(element_names, op.type.name) -
                              element_names.begin());
}

ptx::type register_type(element type) {
  return type == element::f64 ? ptx::f64 : type == element::f32 ? ptx::f32 : ptx::b32;
}

struct product_shape {
  uint8_t m, n, k;

  matrix::operand of(role use, element type) const {
    return {{use, type, use == role::b ? n : m, use == role::accumulator ? n : k}};
  }
};

product_shape require_shape(instruction_lowering &op,
                            std::initializer_list<product_shape> allowed) {
  std::string names;
  for (const product_shape each : allowed) {
    const std::string name = fmt::format(".m{}n{}k{}", each.m, each.n, each.k);
    if (op.take(name)) {
      return each;
    }
    names += ' ' + name;
  }
  op.fail("with these types it needs one of{}", names);
}

/// Adds one instruction to the function's batch.
class matrix_call {
public:
  matrix_call(instruction_lowering &op, matrix::opcode what)
      : operation{.line = op.line(), .what = what}, op_(op), batch_(op.function.matrices) {
    op.require_one_of({".sync"});
    // Before PTX 6.3, wmma implies it.
    if (!op.take(".aligned") && op.module.outline.version >= 63) {
      op.fail("it needs .aligned");
    }
    batch_.begin_instruction();
  }

  /// Reads a fragment from `count` registers. If it needs fewer, the rest are copies.
  void read(size_t index, matrix::operand &to, size_t count = 0) {
    const ptx::type type = register_type(to.type);
    size_t word = 0;
    for (const ptx::operand &each : registers(index, to, count)) {
      if (word < own_bytes(to) / 4) {
        place(to, word, type, batch_.read(op_, each, type));
      } else {
        op_.read(each, type);
      }
    }
  }

  /// Reads an `[address]`. It is ignored in the lanes from `lanes` on.
  void read_address(size_t index, access_kind kind, uint32_t lanes) {
    builder &ir = op_.ir;
    const value given =
        resolve_memory(op_, op_.operands[index], 1, {operation.where, kind}).address;
    const value lane = ir.load_invariant(op_.function.thread, &thread_state::lane);
    const value used =
        ir.CreateSelect(ir.CreateICmpULT(lane, ir.getInt32(lanes)), given, ir.getInt64(0));
    operation.address = batch_.pass(ir.CreateAdd(initialised_address(op_, used),
                                                 ir.getInt64(generic_base(op_, operation.where))));
  }

  /// Reads wmma's optional third operand. Without it, the matrix has no gaps.
  void read_stride(matrix::shape matrix) {
    operation.stride =
        batch_.pass(op_.operands.size() == 3
                        ? initialised_address(op_, op_.in(2, ptx::u32))
                        : op_.ir.getInt32(operation.transposes ? matrix.rows : matrix.columns));
  }

  void run() { batch_.add(op_, operation); }

  /// Runs it, and writes D to operand 0, with copies if that has `count` registers.
  void run_and_write(size_t count = 0) {
    const ptx::type type = register_type(operation.d.type);
    const size_t words = own_bytes(operation.d) / 4;
    for (size_t word = 0; word < words;) {
      place(operation.d, word, type, batch_.make_result(type));
    }
    size_t word = 0;
    for (const ptx::operand &each : registers(0, operation.d, count)) {
      batch_.write(op_, each, type, operation.d.registers[word]);
      word = (word + type.size() / 4) % words;
    }
    run();
  }

  /// Reads A, B and C, which wmma may give in `factor_registers` each, and writes D.
  void multiply(size_t factor_registers = 0) {
    read(1, operation.a, factor_registers);
    read(2, operation.b, factor_registers);
    read(3, operation.c);
    run_and_write();
  }

  void set_shapes(product_shape shape, element a, element b, element c) {
    operation.a = shape.of(role::a, a);
    operation.b = shape.of(role::b, b);
    operation.c = shape.of(role::accumulator, c);
    operation.d = shape.of(role::accumulator, first_element(op_));
    operation.depth = shape.k;
  }

  matrix::instruction operation;

private:
  /// Gives the next words of a fragment the warp registers from `first` on.
  static void place(matrix::operand &fragment, size_t &word, ptx::type type,
                    matrix::register_index first) {
    for (size_t part = 0; part < type.size() / 4; ++part) {
      fragment.registers[word++] = first + part;
    }
  }

  uint32_t own_bytes(matrix::shape matrix) const {
    return matrix.fragment_bytes() * (operation.what == matrix::opcode::multiply_in_quads ? 4 : 1);
  }

  std::vector<ptx::operand> registers(size_t index, matrix::shape matrix, size_t count) {
    const bool is_vector = op_.operands[index].form == ptx::operand::kind::vector;
    if (is_vector == (operation.what == matrix::opcode::transpose)) {
      op_.fail("operand {} must {}be in braces", index + 1, is_vector ? "not " : "");
    }
    return op_.elements(op_.operands[index],
                        count != 0 ? count : own_bytes(matrix) / register_type(matrix.type).size());
  }

  instruction_lowering &op_;
  matrix_batch &batch_;
};

/// `count` tiles of 8 by 8, one below the other.
matrix::operand tiles(size_t count) {
  return {{role::b, element::f16, static_cast<uint8_t>(8 * count), 8}};
}

template <bool Loads> void move_rows(instruction_lowering &op) {
  matrix_call call(op, Loads ? matrix::opcode::load_rows : matrix::opcode::store_rows);
  op.require_one_of({".m8n8"});
  const matrix::operand moved = tiles(1U << op.require_one_of({".x1", ".x2", ".x4"}));
  call.operation.transposes = op.take(".trans");
  call.operation.where =
      op.take_one_of({".shared", ".shared::cta"}) ? ptx::space::shared : ptx::space::generic;
  call.read_address(Loads ? 1 : 0, Loads ? access_kind::load : access_kind::store, moved.rows);
  if (Loads) {
    call.operation.d = moved;
    call.run_and_write();
  } else {
    call.operation.a = moved;
    call.read(1, call.operation.a);
    call.run();
  }
}

void transpose_tile(instruction_lowering &op) {
  matrix_call call(op, matrix::opcode::transpose);
  op.require_one_of({".m8n8"});
  op.require_one_of({".trans"});
  call.operation.transposes = true;
  call.operation.a = call.operation.d = tiles(1);
  call.read(1, call.operation.a);
  call.run_and_write();
}

/// Takes A's layout and then B's, and returns whether each is .col.
std::array<bool, 2> take_layouts(instruction_lowering &op) {
  const std::string spelling = op.spelling();
  const bool is_a_by_columns = spelling.find(".col") < spelling.find(".row");
  op.require_one_of({is_a_by_columns ? ".col" : ".row"});
  return {is_a_by_columns, op.require_one_of({".row", ".col"}) == 1};
}

/// Takes the types of A, B and C, which follow D's.
std::array<element, 3> take_factor_types(instruction_lowering &op, std::string_view for_f32) {
  const element d = first_element(op);
  const element a = take_element(op, d == element::f32   ? for_f32
                                     : d == element::s32 ? ".s8.u8"
                                                         : op.type.name);
  const std::string_view own = element_names[static_cast<size_t>(a)];
  const element b = take_element(op, d == element::s32 ? ".s8.u8" : own);
  return {
      a, b,
      take_element(op, op.type.name == ".f32" && a == element::f16 ? ".f16.f32" : op.type.name)};
}

void take_result_modifiers(instruction_lowering &op, matrix::instruction &operation) {
  if (op.type == ptx::f64) {
    operation.mode = op.take_rounding().value_or(rounding::nearest);
  } else if (op.type.is_integer()) {
    operation.saturates = op.take(".satfinite");
  }
}

void matrix_product(instruction_lowering &op) {
  matrix_call call(op, matrix::opcode::multiply);
  const auto [a, b, c] = take_factor_types(op, ".f16.bf16.tf32");
  const product_shape shape =
      a == element::f16    ? require_shape(op, {{8, 8, 4}, {16, 8, 8}, {16, 8, 16}})
      : a == element::bf16 ? require_shape(op, {{16, 8, 8}, {16, 8, 16}})
      : a == element::tf32 ? require_shape(op, {{16, 8, 4}, {16, 8, 8}})
      : a == element::f64  ? require_shape(op, {{8, 8, 4}, {16, 8, 4}, {16, 8, 8}, {16, 8, 16}})
                           : require_shape(op, {{8, 8, 16}, {16, 8, 16}, {16, 8, 32}});
  const auto [is_a_by_columns, is_b_by_columns] = take_layouts(op);
  if (a == element::f16 && shape.k == 4) {
    call.operation.what = matrix::opcode::multiply_in_quads;
    call.operation.transposes = is_a_by_columns;
    call.operation.has_b_by_rows = !is_b_by_columns;
  } else if (is_a_by_columns || !is_b_by_columns || c != first_element(op)) {
    op.fail("this shape needs .row.col, and the same type for C and D");
  }
  take_result_modifiers(op, call.operation);
  call.set_shapes(shape, a, b, c);
  call.multiply();
}

/// The shapes of wmma for a factor or an accumulator of this type.
product_shape require_wmma_shape(instruction_lowering &op, element type) {
  if (type == element::f32 && op.take(".m16n16k8")) {
    return {16, 16, 8};
  }
  return type == element::tf32  ? require_shape(op, {{16, 16, 8}})
         : type == element::f64 ? require_shape(op, {{8, 8, 4}})
                                : require_shape(op, {{16, 16, 16}, {8, 32, 16}, {32, 8, 16}});
}

/// Whatever its shape, an .f16 factor of wmma takes this many.
constexpr size_t half_factor_registers = 8;

template <bool Loads> void move_fragment(instruction_lowering &op) {
  matrix_call call(op, Loads ? matrix::opcode::load : matrix::opcode::store);
  const role use = Loads ? static_cast<role>(op.require_one_of({".a", ".b", ".c"}))
                         : (op.require_one_of({".d"}), role::accumulator);
  const element type = first_element(op);
  const bool accumulates = type == element::f32 || type == element::s32;
  if (type != element::f16 && type != element::f64 && accumulates != (use == role::accumulator)) {
    op.fail("this matrix cannot be of type {}", op.type.name);
  }
  const matrix::operand moved = require_wmma_shape(op, type).of(use, type);
  call.operation.transposes = (op.require_one_of({".row", ".col"}) == 1) != (use == role::b);
  call.operation.where = op.take(".global")                            ? ptx::space::global
                         : op.take_one_of({".shared", ".shared::cta"}) ? ptx::space::shared
                                                                       : ptx::space::generic;
  call.read_address(Loads ? 1 : 0, Loads ? access_kind::load : access_kind::store, 32);
  call.read_stride(moved);
  if (Loads) {
    call.operation.d = moved;
    call.run_and_write(type == element::f16 && use != role::accumulator ? half_factor_registers
                                                                        : 0);
  } else {
    call.operation.a = moved;
    call.read(1, call.operation.a);
    call.run();
  }
}

void fragment_product(instruction_lowering &op) {
  matrix_call call(op, matrix::opcode::multiply);
  // wmma.load has already undone the layouts.
  take_layouts(op);
  const std::string spelling = op.spelling();
  // For .f16 factors, it names only the types of D and C.
  const bool is_half = !op.type.is_integer() && op.type != ptx::f64 &&
                       spelling.find(".bf16") == std::string::npos &&
                       spelling.find(".tf32") == std::string::npos;
  const auto [a, b, c] = is_half
                             ? std::array{element::f16, element::f16, take_element(op, ".f16.f32")}
                             : take_factor_types(op, ".bf16.tf32");
  if (a != b) {
    op.fail("its factors must have the same type");
  }
  take_result_modifiers(op, call.operation);
  call.operation.saturates |= is_half && op.module.outline.version < 65 && op.take(".satfinite");
  call.set_shapes(require_wmma_shape(op, a), a, b, c);
  if (a == element::tf32) {
    // For sm_90, ptxas makes it of instructions with a k of 4.
    call.operation.depth = 4;
  }
  call.multiply(is_half ? half_factor_registers : 0);
}

const table<rule> matrix_rules = {
    {"ldmatrix", ".b16", 2, 2, move_rows<true>},
    {"stmatrix", ".b16", 2, 2, move_rows<false>},
    {"movmatrix", ".b16", 2, 2, transpose_tile},
    {"mma", ".f16.f32.f64.s32", 4, 4, matrix_product},
    {"wmma.load", ".s8.u8.f16.bf16.tf32.f32.s32.f64", 2, 3, move_fragment<true>},
    {"wmma.store", ".f16.f32.s32.f64", 2, 3, move_fragment<false>},
    {"wmma.mma", ".f16.f32.f64.s32", 4, 4, fragment_product},
};

const table<requirement> matrix_requirements = {
    {"wmma", 70, 60},
    {"wmma .m8n32k16|.m32n8k16", 70, 61},
    {"wmma .aligned", 70, 63},
    {"wmma .s8|.u8|.s32", 72, 63},
    {"mma", 70, 64},
    {"mma .m16n8k8|.m8n8k16", 75, 65},
    {"mma .m16n8k16|.m16n8k32", 80, 70},
    {"mma|wmma .f64|.m16n16k8", 80, 70},
    {"mma .f64 .m16n8k4|.m16n8k8|.m16n8k16", 90, 78},
    {"ldmatrix", 75, 65},
    {"movmatrix", 75, 78},
    {"stmatrix", 90, 78},
    {"ldmatrix|wmma .shared::cta", 0, 78},
};

} // namespace
} // namespace ptxrt::cpu::lower
