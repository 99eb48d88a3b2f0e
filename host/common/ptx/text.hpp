// The primitives for editing PTX text by source span. The loader uses them through
// loader/rewrite/editor.hpp, and the linker uses them directly.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::ptx {

struct text_edit {
  std::string_view span; ///< Lies within the text, and overlaps no other edit.
  std::string replacement;
};

std::string edited(std::string_view text, std::vector<text_edit> edits);

/// Edits that add `suffix` to each use of `names` as a symbol. A register or a label that shadows
/// one of them is renamed too, and so still shadows it.
std::vector<text_edit> renamings(token_span tokens, const name_set &names, std::string_view suffix);

/// `stem`, or `stem` and a number: the first of those that occurs nowhere in `texts`.
std::string unused_suffix(std::string_view stem, const std::vector<std::string_view> &texts);

} // namespace ptxrt::ptx
