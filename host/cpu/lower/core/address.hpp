// Resolves the symbols and address operands of PTX to host memory, with every access checked.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// A 64-bit address within a state space.
struct symbol_address {
  value address;
  ptx::space where;
};

/// The address of the variable or function that an operand names, plus its offset.
symbol_address address_of_symbol(instruction_lowering &op, const ptx::operand &operand);

/// Turns `table[2]` into `[table+8]` if it is accessed, and otherwise into `table+8`. An index in a
/// register stays in the operand's `items`, where `address_of_symbol` finds it.
void resolve_element(instruction_lowering &op, ptx::operand &operand, bool is_accessed);

/// The value of an operand that names a register or a variable, as an address in `where`.
value address_in(instruction_lowering &op, const ptx::operand &operand, ptx::space where);

/// What is added to an address in `where` to make it generic.
uint64_t generic_base(const instruction_lowering &op, ptx::space where);

/// Whether a generic address lies in the window onto shared memory.
value is_in_shared(builder &ir, value generic);

/// An `[address]` operand. `host` is set only for a parameter that is accessed by name, which needs
/// no check at run time.
struct memory_operand {
  access what;
  value address = nullptr; ///< Within `what.mode.where`.
  value host = nullptr;
};

memory_operand resolve_memory(instruction_lowering &op, const ptx::operand &operand, uint32_t size,
                              access_mode mode);

/// Emits the translation of an address to host memory. A bad address ends the kernel.
value host_memory(instruction_lowering &op, const memory_operand &target);

} // namespace ptxrt::cpu::lower
