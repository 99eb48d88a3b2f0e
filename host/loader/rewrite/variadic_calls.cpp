#include "loader/rewrite/variadic_calls.hpp"

#include "loader/rewrite/editor.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

/// The index of the first token of the statement that holds `at`.
size_t statement_start(ptx::token_span tokens, size_t at) {
  while (at != 0 && tokens[at - 1].text != ";" && tokens[at - 1].text != "{") {
    --at;
  }
  return at;
}

/// Moves the array `name` from the parameter space to the local, in its declaration and its stores,
/// which come before `call`. Returns whether it found the declaration.
bool move_to_local(std::vector<ptx::text_edit> &edits, ptx::token_span tokens, size_t call,
                   std::string_view name) {
  for (size_t at = call; at-- > 1;) {
    if (tokens[at].text != name) {
      continue;
    }
    const size_t start = statement_start(tokens, at);
    const ptx::token_span before = tokens.subspan(start, at - start);
    const auto space = std::ranges::find(before, ".param", &ptx::token::text);
    if (space == before.end()) {
      return false;
    }
    edits.push_back({space->text, ".local"});
    if (tokens[at - 1].text != "[") {
      return true;
    }
  }
  return false;
}

/// Edits the call whose callee is at `at`. Returns false if that is no direct call.
bool pack_call(std::vector<ptx::text_edit> &edits, ptx::token_span tokens, size_t at,
               size_t fixed_count) {
  const ptx::token_span rest = tokens.subspan(at + 1);
  const auto close = std::ranges::find(rest, ")", &ptx::token::text);
  if (close == rest.end() || rest[0].text != "," || rest[1].text != "(") {
    return false;
  }
  // The instruction starts at its guard or its opcode, after any label or `.loc`.
  size_t start = statement_start(tokens, at);
  while (start != at && tokens[start].text != "@" && tokens[start].text != "call") {
    ++start;
  }
  const ptx::token &last = close[-1];
  // The comma after the callee makes this the number of arguments.
  const size_t count = std::ranges::count(rest.begin(), close, ",", &ptx::token::text);
  std::string setup = "{ .param .b64 $packed; ";
  if (count == fixed_count) {
    setup += "st.param.b64 [$packed], 0;";
    edits.push_back({close->text, ", $packed)"});
  } else if (move_to_local(edits, tokens, start, last.text)) {
    setup += fmt::format(".reg .b64 $address; cvta.local.u64 $address, {}; "
                         "st.param.b64 [$packed], $address;",
                         last.text);
    edits.push_back({last.text, "$packed"});
  } else {
    return false;
  }
  const auto end = std::ranges::find(close, rest.end(), ";", &ptx::token::text);
  if (start == at || end == rest.end()) {
    return false;
  }
  edits.push_back({tokens[start].text, fmt::format("{} {}", setup, tokens[start].text)});
  edits.push_back({end->text, "; }"});
  return true;
}

/// None if a use of the function is not a direct call.
std::vector<ptx::text_edit> edits_for(const ptx::outline &outline, const ptx::function &variadic) {
  std::vector<ptx::text_edit> edits;
  for (const ptx::function &caller : outline.functions) {
    const ptx::token_span body = caller.body.value_or(ptx::token_span{});
    for (size_t at = 0; at < body.size(); ++at) {
      if (body[at].text == variadic.name &&
          !pack_call(edits, body, at, variadic.parameters.size() - 1)) {
        return {};
      }
    }
  }
  const auto is_initialised_with_it = [&](const ptx::declaration &variable) {
    return std::ranges::count(variable.initializer, variadic.name, &ptx::token::text) != 0;
  };
  if (edits.empty() || std::ranges::any_of(outline.variables, is_initialised_with_it)) {
    return {};
  }
  // The head's last parameter, from `.param` to `]`.
  const std::vector<ptx::token> head = ptx::tokenize(variadic.head);
  const auto first = std::ranges::find(head.rbegin(), head.rend(), ".param", &ptx::token::text);
  const auto last = std::ranges::find(head.rbegin(), head.rend(), "]", &ptx::token::text);
  edits.push_back({ptx::text_between(*first, *last), ".param .b64 $arguments"});
  return edits;
}

} // namespace

program with_packed_arguments(program code, const ptx::outline &library) {
  ptx_editor editor(code);
  bool is_changed = false;
  for (const ptx::function &each : code.outline().functions) {
    const ptx::function *const definition = library.find_function(each.name);
    if (each.body || each.parameters.empty() || each.parameters.back().count != 0 ||
        each.parameters.back().where != ptx::space::param || definition == nullptr ||
        !definition->body) {
      continue;
    }
    for (ptx::text_edit &edit : edits_for(code.outline(), each)) {
      editor.replace(edit.span, std::move(edit.replacement));
      is_changed = true;
    }
  }
  if (!is_changed) {
    return code;
  }
  return editor.result();
}

} // namespace ptxrt::loader
