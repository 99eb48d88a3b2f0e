// Indexes the lines of LLVM IR that describe types. LLVM prints one definition a line.
#pragma once

#include "toolchain/ir/syntax.hpp"
#include "toolchain/types/program_types.hpp"

#include <unordered_map>

namespace ptxrt::toolchain {

using ir::after;
using ir::consume;
using ir::consume_number;

/// Views into the text, which must outlive this. The lines are parsed on demand.
struct ir_text {
  explicit ir_text(std::string_view text);

  std::vector<std::string_view> kernels;   ///< Each from its name on.
  std::vector<std::string_view> variables; ///< Likewise.
  std::unordered_map<std::string_view, std::string_view> struct_bodies;
  std::unordered_map<uint64_t, std::string_view> metadata;
};

/// Adds the source's types, from the debug metadata.
void add_metadata_types(const ir_text &ir, program_types &types);

} // namespace ptxrt::toolchain
