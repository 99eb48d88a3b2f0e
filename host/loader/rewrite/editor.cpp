#include "loader/rewrite/editor.hpp"

#include <algorithm>
#include <fmt/ranges.h>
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
  // In the library's order, because an initialiser can name only what is declared before it.
  std::set<const ptx::declaration *> variables;
  for (const std::string_view name : library.reachable_from(roots)) {
    const ptx::function *callee = library.find_function(name);
    const bool is_shared = callee == nullptr ? name == abi::state_symbol : !callee->body;
    if (!is_shared) {
      private_names.insert(name);
    } else if (outline().first_declaration(name)) {
      continue;
    }
    if (callee == nullptr) {
      variables.insert(library.find_variable(name));
    } else if (is_shared) {
      declarations += fmt::format("\n.extern {};", callee->head);
    } else {
      add_labels(*callee->body, private_names);
      const char *const start = suffix.empty() ? callee->text.begin() : callee->head.begin();
      declarations += fmt::format("\n{};", std::string_view(start, callee->head.end()));
      definitions += fmt::format("\n{}\n", std::string_view(start, callee->text.end()));
    }
  }
  for (const ptx::declaration *each : variables) {
    declarations += fmt::format("\n{}", each->text);
  }
  append(declarations + definitions, private_names, suffix);
}

std::string emit_call(const ptx::function &callee, std::string_view suffix,
                      std::vector<call_operand> arguments, call_operand result,
                      std::string_view separator) {
  std::string setup;
  std::string stores; // Nothing else may come between these and the call.
  std::string after;
  size_t count = 0;
  // Declares the call's `.param` slot for one value, and emits the copy into or out of it. PTX has
  // no move between two `.param` variables, so such an operand goes through a register.
  const auto pass = [&](const ptx::declaration &formal, call_operand actual, bool is_result) {
    const size_t piece = formal.is_aggregate ? std::min(formal.alignment, 8U) : formal.size();
    const size_t bits = piece * 8;
    const size_t number = count++;
    std::string slot = fmt::format("slot{}{}", number, suffix);
    setup += formal.is_aggregate ? fmt::format(".param .align {} .b8 {}[{}];{}", formal.alignment,
                                               slot, formal.size(), separator)
                                 : fmt::format(".param .b{} {};{}", bits, slot, separator);
    for (size_t at = 0; at < formal.size(); at += piece) {
      const std::string offset = at == 0 ? "" : fmt::format("+{}", at);
      const std::string value = actual.is_param ? fmt::format("%value{}_{}{}", number, at, suffix)
                                                : std::string(actual.text);
      const auto load = [&](std::string_view from) {
        return fmt::format("ld.param.b{} {}, [{}{}];{}", bits, value, from, offset, separator);
      };
      const auto store = [&](std::string_view to) {
        return fmt::format("st.param.b{} [{}{}], {};{}", bits, to, offset, value, separator);
      };
      setup += actual.is_param ? fmt::format(".reg .b{} {};{}", bits, value, separator) : "";
      if (!is_result) {
        setup += actual.is_param ? load(actual.text) : "";
        stores += store(slot);
      } else if (!actual.text.empty()) {
        after += load(slot) + (actual.is_param ? store(actual.text) : "");
      }
    }
    return slot;
  };
  const std::string returned =
      callee.results.empty() ? "" : fmt::format("({}), ", pass(callee.results[0], result, true));
  arguments.resize(callee.parameters.size(), {"0"});
  std::vector<std::string> slots;
  slots.reserve(arguments.size());
  for (const ptx::declaration &parameter : callee.parameters) {
    slots.push_back(pass(parameter, arguments[slots.size()], false));
  }
  return fmt::format("{}{}call.uni {}{}{}, ({});{}{}", setup, stores, returned, callee.name, suffix,
                     fmt::join(slots, ", "), separator, after);
}

std::string emit_prototype(const ptx::function &callee, std::string_view suffix) {
  std::string line;
  for (const ptx::token &word : ptx::tokenize(callee.head)) {
    line.append(" ").append(word.text).append(word.text == callee.name ? suffix : "");
  }
  return line + ";";
}

} // namespace ptxrt::loader
