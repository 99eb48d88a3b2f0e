// The table of the PTX instructions that the CPU device knows. Each family of instructions has a
// file in this folder, which ends with its rows of the table.
//
// To add an instruction, in the file of its family:
//   1. Write a function that takes its modifiers, reads its operands and emits its IR, all through
//      an `instruction_lowering` (core/instruction.hpp).
//   2. Add a row to the file's `table<rule>`.
//   3. If it came after sm_20 or PTX 2.3, add a row to the file's `table<requirement>`.
// If it waits or involves other threads, it calls a service: declare that in abi/services.hpp, and
// define it in exec/fibers/services.cpp. A new family is one new file, whose tables register
// themselves. Features that the device lacks, such as textures, are listed in table.cpp.
// docs/architecture.md says where its tests go.
#pragma once

#include "cpu/lower/core/instruction.hpp"

namespace ptxrt::cpu::lower {

/// How to lower an opcode. It may have several rules, for types that do not overlap.
struct rule {
  std::string_view opcode; ///< May include the first modifier, as `cvt.pack` does.
  std::string_view types;  ///< What its first type may be, as in ".u32.s32". Empty if it has none.
  uint32_t min_operands;
  uint32_t max_operands;
  void (*lower)(instruction_lowering &);
};

/// The lowest .target and .version for the instructions, of any family, that match a pattern.
struct requirement {
  /// Conditions that must all hold, with spaces between them. Each lists opcodes or modifiers, of
  /// which one must be present: "atom|red .f16x2". "cvt.pack" and ".f32.bf16" are adjacent words.
  std::string_view pattern;
  uint32_t architecture; ///< 90 for sm_90.
  uint32_t version;      ///< 78 for PTX 7.8.
};

/// A static object of this type adds its rows to `all` when the library loads.
template <class Row> struct table {
  table(std::initializer_list<Row> rows) noexcept { llvm::append_range(all(), rows); }

  static std::vector<Row> &all() {
    static auto *const rows = new std::vector<Row>; // It must outlive the exit handlers.
    return *rows;
  }
};

/// Checks an instruction and emits its IR. Throws `ptx::error` if it is wrong, and
/// `ptx::unsupported` if the device lacks it.
void lower_instruction(function_lowering &function, const ptx::instruction &source);

} // namespace ptxrt::cpu::lower
