// The outline of a PTX module: its header, variables and functions. Bodies stay as tokens, so any
// instruction that a GPU knows can pass through the loader.
//
// Every `string_view` in an outline is a span of its source, and so can say where an edit goes.
#pragma once

#include "ptx/declaration.hpp"

#include <memory>
#include <ptxrt/dim3.hpp>
#include <set>
#include <unordered_map>

namespace ptxrt::ptx {

/// Such as `.maxnreg 32`, between a function's parameters and its body.
struct function_directive {
  token name;
  std::optional<dim3> values;
};

struct function {
  std::string_view name;
  uint32_t line = 0;
  bool is_kernel = false;
  linkage linked = linkage::internal;
  std::vector<declaration> results;
  std::vector<declaration> parameters;
  std::optional<dim3> max_threads;
  std::optional<dim3> required_threads;
  std::vector<function_directive> other_directives;
  std::optional<token_span> body;
  std::string_view text; ///< From its linkage to its closing brace or semicolon.
  std::string_view head; ///< From `.entry` or `.func` to just before the body or the semicolon.
  /// The linkage directive of each declaration and of the definition. Empty where there is none.
  std::vector<std::string_view> linkage_spans;
};

/// Whether the two can be called in the same way, by nvlink's rules.
bool have_same_prototype(const function &first, const function &second);

using name_set = std::set<std::string_view>;

class outline {
public:
  /// Throws `ptx::error`.
  explicit outline(std::string source);

  const std::string &source() const { return *source_; }
  token_span tokens() const { return tokens_; }
  /// From `.version` to the end of `.address_size`.
  std::string_view header() const { return header_; }

  /// Follows aliases. Null if there is none.
  const function *find_function(std::string_view name) const;
  const declaration *find_variable(std::string_view name) const;
  /// The span of the name in the first statement that declares it.
  std::optional<std::string_view> first_declaration(std::string_view name) const;
  std::vector<const function *> kernels() const;

  /// The functions and variables that `roots` can reach, themselves included.
  name_set reachable_from(const std::vector<const function *> &roots) const;

  uint32_t version = 0; ///< Ten times the major, plus the minor.
  std::string_view version_span;
  std::string_view target;
  uint32_t architecture = 0; ///< 90 for sm_90 and sm_90a.
  uint32_t address_size = 32;
  std::vector<function> functions; ///< A definition replaces its declaration.
  std::vector<declaration> variables;
  std::vector<token> aliases; ///< The first name of each `.alias`.
  name_set sections;          ///< Such as `.debug_info`.

private:
  void parse_header(cursor &tokens);
  void parse_item(cursor &tokens);
  void parse_alias(cursor &tokens);
  void add(function item);
  void add(const declaration &item);

  std::unique_ptr<const std::string> source_;
  std::vector<token> tokens_;
  std::string_view header_;
  std::unordered_map<std::string_view, size_t> function_index_;
  std::unordered_map<std::string_view, size_t> variable_index_;
};

} // namespace ptxrt::ptx
