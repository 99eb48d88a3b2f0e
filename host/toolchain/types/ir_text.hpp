// Indexes the lines of LLVM IR that describe types. LLVM prints one definition a line.
#pragma once

#include "toolchain/types/program_types.hpp"

#include <unordered_map>

namespace ptxrt::toolchain {

/// Takes `prefix` off `text`, if it is there.
bool consume(std::string_view &text, std::string_view prefix);
/// Takes the digits off the front of `text`. Zero if there are none.
uint64_t consume_number(std::string_view &text);
/// What follows the first `mark`, or nothing.
std::string_view after(std::string_view text, std::string_view mark);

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
