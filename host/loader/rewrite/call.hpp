// Emits PTX that calls a function of a library which `ptx_editor::append_library` has appended.
// `suffix` is the one that the library got. It also keeps temporaries apart from the user's names.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// An argument of a call, or the destination of its result.
struct call_operand {
  std::string_view text;
  bool is_param = false; ///< It is a `.param` variable, and not a register or an immediate.
};

/// The statements of a call, each followed by `separator`. Parameters beyond `arguments` get zero.
/// The callee's result is dropped if `result` has no text.
std::string emit_call(const ptx::function &callee, std::string_view suffix,
                      std::vector<call_operand> arguments, call_operand result,
                      std::string_view separator);

/// A prototype on one line, for a call that comes before the appended library.
std::string emit_prototype(const ptx::function &callee, std::string_view suffix);

} // namespace ptxrt::loader
