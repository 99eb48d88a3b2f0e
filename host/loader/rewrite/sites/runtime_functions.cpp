#include "loader/rewrite/sites/runtime_functions.hpp"

#include "loader/rewrite/sites/function_body.hpp"
#include "loader/rewrite/sites/writers.hpp"

#include <algorithm>
#include <ptxrt/detail/abi/state.hpp>
#include <ranges>

namespace ptxrt::loader {
namespace {

/// Binding and linking add a suffix that starts with a dollar.
std::string_view without_suffix(std::string_view name) { return name.substr(0, name.find('$')); }

/// An optimiser that sees all calls may have removed parameters.
bool starts_with_sizes(const ptx::function &function, const std::vector<uint64_t> &sizes) {
  return function.parameters.size() >= sizes.size() &&
         std::ranges::equal(sizes, std::span(function.parameters).first(sizes.size()), {}, {},
                            &ptx::declaration::size);
}

/// Whether the function returns nothing but what its calls return, and does not end the thread.
bool returns_their_results(const ptx::function &function, const function_body &body) {
  const std::string_view result = function.results.empty() ? "" : function.results[0].name;
  return std::ranges::all_of(body.statements(), [&](const statement &each) {
    if (each.operands.size() < 2 ||
        std::ranges::find(each.operands[0], result, &ptx::token::text) == each.operands[0].end()) {
      return each.opcode != "trap" && each.opcode != "exit" && each.opcode != "brkpt";
    }
    const value_sources sources = body.sources_of(each.operands[each.opcode == "st" ? 1 : 0]);
    return each.opcode == "call" ||
           (sources.may_be_result && sources.count() == 1 && !sources.may_be_other);
  });
}

/// Whether the function starts by passing its first `count` parameters to the runtime, and does
/// nothing else that matters.
bool only_forwards(const ptx::function &function, size_t count, const runtime_roles &roles) {
  const function_body body(function);
  const std::vector<direct_call> calls = body.direct_calls();
  if (calls.empty() || calls[0].arguments.size() < count || function.parameters.size() < count ||
      std::ranges::count(body.statements(), "call", &statement::opcode) != std::ssize(calls)) {
    return false;
  }
  for (size_t index = 0; index < count; ++index) {
    const value_sources sources = body.sources_of(calls[0].arguments[index].value);
    if (sources.may_be_other || sources.count() != 1 ||
        !sources.parameters.contains(function.parameters[index].name)) {
      return false;
    }
  }
  if (const auto callee = roles.find(calls[0].callee->text);
      callee == roles.end() || callee->second == runtime_role::internal ||
      (callee->second == runtime_role::assertion) != (count == 4) ||
      (callee->second == runtime_role::ring_write &&
       (calls[0].arguments.size() < 3 ||
        !is_plain_print(body.sources_of(calls[0].arguments[2].value).number())))) {
    return false;
  }
  const auto is_harmless = [&](const statement &each) {
    const bool writes = each.opcode == "atom" || each.opcode == "red" ||
                        (each.opcode == "st" && !each.has(".param") && !each.has(".local"));
    return !writes && (&each > calls[0].call || each.guard.empty());
  };
  return std::ranges::all_of(body.statements(), is_harmless) &&
         (count == 4 || returns_their_results(function, body)) &&
         std::ranges::all_of(calls | std::views::drop(1), [&](const direct_call &call) {
           return without_suffix(call.callee->text) == "ptxrt_ring_count_arguments";
         });
}

/// The source of each declaration of a function, and of its definition.
std::vector<std::string_view> spans_of(const ptx::function &function, ptx::token_span tokens) {
  std::vector<std::string_view> spans = {function.text};
  for (const std::string_view start : function.linkage_spans) {
    if (start.data() != function.text.data()) {
      const auto first = std::ranges::lower_bound(
          tokens, start.data(), {}, [](const ptx::token &word) { return word.text.data(); });
      spans.push_back(ptx::text_between(
          *first, *std::ranges::find(first, tokens.end(), ";", &ptx::token::text)));
    }
  }
  return spans;
}

} // namespace

runtime_roles find_runtime_functions(const ptx::outline &module) {
  runtime_roles roles;
  std::vector<std::pair<const ptx::function *, runtime_role>> wrappers;
  for (const ptx::function &each : module.functions) {
    const std::string_view name = without_suffix(each.name);
    if (!each.body || each.is_kernel) {
      continue;
    }
    if (name == "ptxrt_ring_write" && starts_with_sizes(each, {8, 8, 4})) {
      roles[each.name] = runtime_role::ring_write;
    } else if (name == "ptxrt_assert_fail") {
      roles[each.name] =
          starts_with_sizes(each, {8, 8, 4, 8}) ? runtime_role::assertion : runtime_role::internal;
    } else if (name.starts_with(abi::ring_symbol_prefix)) {
      roles[each.name] = runtime_role::internal;
    } else if (name == "vprintf" || name == "ptxrt_vprintf" || name == "printf") {
      wrappers.emplace_back(&each, runtime_role::print);
    } else if (name == "__assertfail" || name == "__assert_fail") {
      wrappers.emplace_back(&each, runtime_role::assertion);
    }
  }
  // One wrapper may call another.
  while (std::erase_if(wrappers, [&](const auto &wrapper) {
           const auto [function, role] = wrapper;
           return only_forwards(*function, role == runtime_role::print ? 2 : 4, roles) &&
                  roles.emplace(function->name, role).second;
         }) != 0) {
  }
  return roles;
}

void remove_unused(ptx_editor &editor, const runtime_roles &roles,
                   const std::set<const ptx::token *> &replaced) {
  const ptx::outline &module = editor.outline();
  const bool has_debug_info = module.sections.contains(".debug_info");
  std::vector<const ptx::function *> used;
  std::map<const char *, std::pair<std::string_view, std::string_view>> spans; // With their names.
  for (const auto &[name, role] : roles) {
    const ptx::function *const function = module.find_function(name);
    const ptx::token_span body = function->body.value_or(ptx::token_span{});
    // Debug information refers to the labels of the functions that have it.
    if (function->linked != ptx::linkage::internal ||
        (has_debug_info && std::ranges::find(body, ".loc", &ptx::token::text) != body.end())) {
      used.push_back(function);
    }
    for (const std::string_view span : spans_of(*function, module.tokens())) {
      spans[span.end()] = {span, name};
    }
  }
  for (const ptx::token &word : module.tokens()) {
    if (word.kind == ptx::token_kind::name && roles.contains(word.text) &&
        !replaced.contains(&word)) {
      const auto within = spans.upper_bound(word.text.data());
      if (within == spans.end() || within->second.first.data() > word.text.data()) {
        used.push_back(module.find_function(word.text));
      }
    }
  }

  // Messages cite the program's lines by number, but after its last function none need stay.
  const char *end_of_program = module.source().data();
  for (const ptx::function &each : module.functions) {
    if (!roles.contains(each.name) && !each.name.starts_with("ptxrt") &&
        each.name.find("$ptxrt") == std::string_view::npos) {
      end_of_program = std::max(end_of_program, each.text.end());
    }
  }
  const ptx::name_set reached = module.reachable_from(used);
  for (const auto &[end, named] : spans) {
    const auto [span, name] = named;
    if (reached.contains(name)) {
      continue;
    }
    if (end < end_of_program) {
      editor.replace(span, "");
    } else {
      editor.erase_lines(span);
    }
  }
}

program with_real_ring_write(program code) {
  const ptx::outline &module = code.outline();
  const ptx::function *const stand_in = module.find_function("ptxrt_ring_write");
  if (stand_in == nullptr) {
    return code;
  }
  constexpr std::string_view suffix = "$ptxrt_writer";
  ptx_editor editor(code);
  const std::vector<std::string_view> spans = spans_of(*stand_in, module.tokens());
  for (const std::string_view span : spans) {
    editor.erase_lines(span);
  }
  bool is_called = false;
  for (const ptx::token &word : module.tokens()) {
    if (word.text == stand_in->name && std::ranges::none_of(spans, [&](std::string_view span) {
          return span.begin() <= word.text.begin() && word.text.begin() < span.end();
        })) {
      editor.insert_after(word.text, std::string(suffix));
      is_called = true;
    }
  }
  if (is_called) {
    const ptx::function &real = *embedded_site_writers().find_function(stand_in->name);
    editor.insert_after(module.header(), emit_prototype(real, suffix));
    editor.append_library("ptxrt's writer for printf", embedded_site_writers(), {&real}, suffix);
  }
  return editor.result();
}

} // namespace ptxrt::loader
