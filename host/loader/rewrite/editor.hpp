// The one mechanism by which ptxrt changes PTX. Each other file of this folder is a rewrite that
// uses it, except embedded_*.cpp, which hold the device library that rewrites append.
//
// A rewrite finds its places in the program's outline (ptx/outline.hpp), whose names and tokens are
// spans of the source. It never searches the text. Edits keep every line of the source at its
// number, so that messages cite the user's file; new functions are appended after the last line.
#pragma once

#include "loader/program/program.hpp"
#include "ptx/text.hpp"

namespace ptxrt::loader {

/// The ptxrt.ptx of this build. It is parsed on the first call.
const ptx::outline &embedded_library();
/// The same for ptxrt-libc.ptx.
const ptx::outline &embedded_libc();

/// Collects edits to a program, which must outlive it, and applies them all at once.
class ptx_editor {
public:
  explicit ptx_editor(const program &code) : code_(code) {}

  const program &code() const { return code_; }
  const ptx::outline &outline() const { return code_.outline(); }

  // Spans must not overlap, and `text` must be one line.
  void replace(std::string_view span, std::string text);
  void insert_before(std::string_view span, std::string text);
  void insert_after(std::string_view span, std::string text);
  /// Unlike the others, this renumbers the lines that follow.
  void erase_lines(std::string_view span) { edits_.push_back({span, ""}); }

  /// Adds `suffix` to every use of these symbols in the source.
  void rename(const ptx::name_set &names, std::string_view suffix);
  /// Raises `.version` if it is lower. 70 is PTX 7.0.
  void require_version(uint32_t version);

  /// Appends `text`, with `suffix` added to every use of `names` in it.
  void append(std::string_view text, const ptx::name_set &names, std::string_view suffix);
  /// Appends all that `roots` reach in `library`, under a comment that says `title`. With a
  /// `suffix`, the copies are private and their names end in it; without one they keep their names
  /// and linkage. `ptxrt_state` and the library's own imports always keep their names, and are left
  /// out if the program has them.
  void append_library(std::string_view title, const ptx::outline &library,
                      const std::vector<const ptx::function *> &roots, std::string_view suffix);

  bool has_changes() const { return !edits_.empty() || !appended_.empty(); }
  std::string text() const { return ptx::edited(outline().source(), edits_) + appended_; }
  program result() const { return code_.with_text(text()); }

private:
  const program &code_;
  std::vector<ptx::text_edit> edits_;
  std::string appended_;
};

// These emit PTX that calls a function of an appended library. `suffix` is the one that the library
// got, and it also keeps the call's temporaries apart from the user's names.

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
