// A module of IR as LLVM prints it: a list of entities, whose text can be edited.
#pragma once

#include "toolchain/ir/syntax.hpp"

#include <deque>
#include <map>
#include <unordered_map>

namespace ptxrt::toolchain::ir {

/// A global value, or any other line of the top level.
struct entity {
  enum class kind : uint8_t { function, variable, alias, other };

  kind is = kind::other;
  std::string name; ///< As printed, without the @. Empty for `other`.
  std::string head; ///< The first line.
  /// A function's later lines, with the closing brace. Empty for a declaration.
  std::vector<std::string> body;
  uint32_t line = 0; ///< Of the head, in the text that was read.

  /// Whether `word`, such as `ptx_kernel`, is among the keywords of the head.
  bool has_keyword(std::string_view word) const;
  /// Such as `internal`. Empty for the default, which is external.
  std::string_view linkage() const;
  void set_linkage(std::string_view linkage);
  bool is_local() const { return linkage() == "internal" || linkage() == "private"; }
  bool is_declaration() const;
};

/// From a global's name to the text that replaces it and its @.
using replacement_map = std::map<std::string, std::string, std::less<>>;

std::string replace_globals(std::string_view line, const replacement_map &replacements);

class module {
public:
  explicit module(std::string_view text) { append(text); }

  /// Appending leaves references to them valid, but not iterators.
  std::deque<entity> &entities() { return entities_; }
  const std::deque<entity> &entities() const { return entities_; }
  /// Null if there is none.
  entity *find(std::string_view name);
  const entity *find(std::string_view name) const;

  void append(std::string_view text);
  /// Appends a declaration, unless the module has a global of its name.
  void declare(std::string_view declaration);
  void remove(entity &global);
  /// Replaces each mention, in the global's own head too. So `@new` renames a global.
  void replace(const replacement_map &replacements);
  /// From every attribute group.
  void drop_attribute(std::string_view name);

  std::string text() const;

private:
  std::deque<entity> entities_;
  std::unordered_map<std::string, size_t> index_;
};

} // namespace ptxrt::toolchain::ir
