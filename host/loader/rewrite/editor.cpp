#include "loader/rewrite/editor.hpp"

#include <algorithm>
#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {
namespace {

/// Labels need the suffix too: if the module has a variable with a label's name, ptxas takes a
/// forward branch for a branch to that variable.
void add_labels(ptx::token_span body, ptx::name_set &names) {
  for (size_t at = 1; at < body.size(); ++at) {
    if (body[at].text == ":") {
      names.insert(body[at - 1].text);
    }
  }
}

} // namespace

void ptx_editor::replace(std::string_view span, std::string text) {
  text.append(std::ranges::count(span, '\n'), '\n');
  edits_.push_back({span, std::move(text)});
}

void ptx_editor::insert_before(std::string_view span, std::string text) {
  replace(span.substr(0, 0), std::move(text));
}

void ptx_editor::insert_after(std::string_view span, std::string text) {
  replace(span.substr(span.size()), std::move(text));
}

void ptx_editor::rename(const ptx::name_set &names, std::string_view suffix) {
  std::ranges::move(ptx::renamings(outline().tokens(), names, suffix), std::back_inserter(edits_));
}

void ptx_editor::require_version(uint32_t version) {
  if (outline().version < version) {
    replace(outline().version_span, fmt::format("{}.{}", version / 10, version % 10));
  }
}

void ptx_editor::append(std::string_view text, const ptx::name_set &names,
                        std::string_view suffix) {
  appended_ += ptx::edited(text, ptx::renamings(ptx::tokenize(text), names, suffix));
}

void ptx_editor::append_library(std::string_view title, const ptx::outline &library,
                                const std::vector<const ptx::function *> &roots,
                                std::string_view suffix) {
  ptx::name_set private_names;
  std::string declarations = fmt::format("\n\n// {}\n", title);
  std::string definitions;
  for (const std::string_view name : library.reachable_from(roots)) {
    const ptx::function *callee = library.find_function(name);
    const bool is_shared = callee == nullptr ? name == abi::state_symbol : !callee->body;
    if (!is_shared) {
      private_names.insert(name);
    } else if (outline().first_declaration(name)) {
      continue;
    }
    if (callee == nullptr) {
      declarations += fmt::format("\n{}", library.find_variable(name)->text);
    } else if (is_shared) {
      declarations += fmt::format("\n.extern {};", callee->head);
    } else {
      add_labels(*callee->body, private_names);
      const char *const start = suffix.empty() ? callee->text.begin() : callee->head.begin();
      declarations += fmt::format("\n{};", std::string_view(start, callee->head.end()));
      definitions += fmt::format("\n{}\n", std::string_view(start, callee->text.end()));
    }
  }
  append(declarations + definitions, private_names, suffix);
}

} // namespace ptxrt::loader
