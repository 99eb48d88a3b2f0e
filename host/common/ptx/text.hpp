// Changes to PTX text that leave every line where it was.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::ptx {

struct text_edit {
  std::string_view place; ///< Lies within the text, and overlaps no other edit.
  std::string replacement;
};

std::string edited(std::string_view text, std::vector<text_edit> edits);

/// Adds `suffix` to each of `names`, wherever it names something. A register or a label that hides
/// one of them is renamed with it, and so hides it as before.
std::vector<text_edit> renamings(token_span tokens, const name_set &names, std::string_view suffix);
std::string renamed(std::string_view text, const name_set &names, std::string_view suffix);

/// `stem`, or `stem` and a number: the first that is nowhere in `texts`.
std::string unused_suffix(std::string_view stem, const std::vector<std::string_view> &texts);

} // namespace ptxrt::ptx
