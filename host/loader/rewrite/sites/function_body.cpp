#include "loader/rewrite/sites/function_body.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::loader {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::vector<ptx::token_span> split_at_commas(ptx::token_span tokens) {
  std::vector<ptx::token_span> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    depth += is_one_of(word, {"(", "[", "{"}) ? 1 : is_one_of(word, {")", "]", "}"}) ? -1 : 0;
    if (word == "," && depth == 0) {
      parts.push_back(tokens.subspan(start, at - start));
      start = at + 1;
    }
  }
  if (start < tokens.size()) {
    parts.push_back(tokens.subspan(start));
  }
  return parts;
}

statement first_statement(ptx::token_span rest) {
  const auto up_to = [&](const auto &is_past) {
    return rest.first(std::ranges::find_if(rest, is_past) - rest.begin());
  };
  const ptx::token &first = rest[0];
  if (is_one_of(first.text, {"{", "}", ";"})) {
    return {.tokens = rest.first(1), .opcode = first.text};
  }
  if (rest.size() > 1 && rest[1].text == ":") {
    return {.tokens = rest.first(2), .opcode = ":"};
  }
  if (first.text == ".loc") {
    // It has no semicolon, and its operands are numbers, or names that follow a comma or a keyword.
    return {.tokens = up_to([&](const ptx::token &word) {
              return &word != &first && word.kind != ptx::token_kind::number &&
                     !is_one_of(word.text, {",", "+", "function_name", "inlined_at"}) &&
                     (&word - 1)->text != "function_name";
            }),
            .opcode = first.text};
  }
  ptx::token_span words = up_to([](const ptx::token &word) { return word.text == ";"; });
  statement found = {.tokens = rest.first(std::min(words.size() + 1, rest.size()))};
  if (first.text == "@" && words.size() > 2) {
    found.guard = words.first(words[1].text == "!" ? 3 : 2);
    words = words.subspan(found.guard.size());
  }
  if (!words.empty()) {
    found.opcode = words[0].text;
    const auto operands = std::find_if(words.begin() + 1, words.end(), [](const ptx::token &word) {
      return word.kind != ptx::token_kind::directive;
    });
    found.modifiers = {words.begin() + 1, operands};
    found.operands = split_at_commas({operands, words.end()});
  }
  return found;
}

ptx::name_set branch_targets(ptx::token_span body) {
  ptx::name_set targets;
  bool is_in_branch = false;
  for (const ptx::token &word : body) {
    if (is_in_branch && word.kind == ptx::token_kind::name) {
      targets.insert(word.text);
    }
    is_in_branch =
        word.text == "bra" || word.text == ".branchtargets" || (is_in_branch && word.text != ";");
  }
  return targets;
}

/// The `x` of `[x]` or `[x+0]`. Empty for any other operand.
std::string_view addressed_name(ptx::token_span operand) {
  const bool is_plain = operand.size() == 3 || (operand.size() == 5 && operand[3].text == "0");
  return is_plain && operand[0].text == "[" ? operand[1].text : "";
}

bool mentions(const statement &each, std::string_view name) {
  return std::ranges::find(each.tokens, name, &ptx::token::text) != each.tokens.end();
}

/// Whether it is one plain `ld.param` or `st.param` of an integer at the start of `slot`.
bool copies_slot(const statement &each, std::string_view opcode, std::string_view slot) {
  return each.opcode == opcode && each.guard.empty() && each.modifiers.size() == 2 &&
         each.modifiers[0].text.starts_with(".param") && each.modifiers[1].text[1] != 'f' &&
         each.operands.size() == 2 && addressed_name(each.operands[opcode == "ld" ? 1 : 0]) == slot;
}

bool declares(std::span<const statement> statements, std::string_view slot) {
  return std::ranges::any_of(statements, [&](const statement &each) {
    return each.opcode == ".param" && mentions(each, slot);
  });
}

std::vector<const statement *> uses_of(std::span<const statement> statements,
                                       std::string_view slot) {
  std::vector<const statement *> found;
  for (const statement &each : statements) {
    if (each.opcode != ".param" && mentions(each, slot)) {
      found.push_back(&each);
    }
  }
  return found;
}

/// Null unless one plain store is the slot's only use.
const statement *only_store(std::span<const statement> statements, std::string_view slot) {
  const std::vector<const statement *> uses = uses_of(statements, slot);
  return uses.size() == 1 && copies_slot(*uses[0], "st", slot) && !uses[0]->operands[1].empty()
             ? uses[0]
             : nullptr;
}

/// The statements on one side of a call, as far as the next brace, label or change of control.
template <class Iterator> Iterator end_of_straight_line(const Iterator &from, const Iterator &end) {
  return std::find_if(from, end, [](const statement &each) {
    return is_one_of(each.opcode, {"{", "}", ":", "call", "bra", "brx"});
  });
}

} // namespace

bool statement::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier, &ptx::token::text) != modifiers.end();
}

std::optional<uint64_t> integer_of(ptx::token_span tokens) try {
  return tokens.size() == 1 && tokens[0].kind == ptx::token_kind::number
             ? std::optional(ptx::cursor(tokens).expect_integer())
             : std::nullopt;
} catch (const ptx::error &) {
  return std::nullopt;
}

function_body::function_body(const ptx::function &function) : function_(function) {
  for (const auto *list : {&function.parameters, &function.results}) {
    for (const ptx::declaration &each : *list) {
      if (each.where != ptx::space::reg) {
        param_variables_.insert(each.name);
      }
    }
  }
  const ptx::token_span tokens = function.body.value_or(ptx::token_span{});
  const ptx::name_set targets = branch_targets(tokens);
  for (ptx::token_span rest = tokens; !rest.empty();) {
    const statement &each = statements_.emplace_back(first_statement(rest));
    rest = rest.subspan(each.tokens.size());
    // Line tables put labels everywhere.
    if (each.opcode == ":" && !targets.contains(each.tokens[0].text)) {
      statements_.pop_back();
      continue;
    }
    if (each.opcode == ".param") {
      for (const ptx::token &word : each.tokens) {
        if (word.kind == ptx::token_kind::name) {
          param_variables_.insert(word.text);
        }
      }
    }
    // An instruction writes only its first operand, and not if that is an address.
    if (each.operands.empty() || each.operands[0].empty() || each.opcode.starts_with('.') ||
        each.operands[0][0].text == "[") {
      continue;
    }
    for (const ptx::token &word : each.operands[0]) {
      if (word.kind == ptx::token_kind::name) {
        writers_[word.text].push_back(statements_.size() - 1);
      }
    }
  }
}

std::vector<direct_call> function_body::direct_calls() const {
  std::vector<direct_call> calls;
  for (size_t at = 0; at < statements_.size(); ++at) {
    if (statements_[at].opcode == "call") {
      if (std::optional<direct_call> call = read_call(at)) {
        calls.push_back(std::move(*call));
      }
    }
  }
  return calls;
}

std::optional<direct_call> function_body::read_call(size_t at) const {
  const auto here = statements_.begin() + static_cast<ptrdiff_t>(at);
  std::span<const ptx::token_span> operands = here->operands;
  const auto take_list = [&] {
    if (operands.empty() || operands[0].size() < 2 || operands[0][0].text != "(") {
      return std::vector<ptx::token_span>();
    }
    const ptx::token_span list = std::exchange(operands, operands.subspan(1))[0];
    return split_at_commas(list.subspan(1, list.size() - 2));
  };
  const std::vector<ptx::token_span> results = take_list();
  if (operands.empty() || operands[0].size() != 1 || results.size() > 1) {
    return std::nullopt;
  }
  direct_call call = {.call = &*here, .callee = operands[0].data()};
  operands = operands.subspan(1);

  const std::span before(
      end_of_straight_line(std::reverse_iterator(here), statements_.rend()).base(), here);
  const std::span after(here + 1, end_of_straight_line(here + 1, statements_.end()));
  const size_t end = at + 1 + after.size();
  const bool ends_scope = end == statements_.size() || statements_[end].opcode == "}";
  const auto is_register = [&](ptx::token_span operand) {
    return operand.size() == 1 && !param_variables_.contains(operand[0].text);
  };
  const auto is_own_slot = [&](ptx::token_span operand) {
    return operand.size() == 1 && ends_scope && declares(before, operand[0].text);
  };

  for (const ptx::token_span operand : take_list()) {
    const statement *const store =
        is_own_slot(operand) ? only_store(before, operand[0].text) : nullptr;
    if (store == nullptr && !is_register(operand)) {
      return std::nullopt;
    }
    call.arguments.push_back({store != nullptr ? store->operands[1] : operand, store});
  }
  if (results.empty()) {
    return call;
  }
  if (is_register(results[0])) {
    call.result_register = results[0][0].text;
    return call;
  }
  if (!is_own_slot(results[0])) {
    return std::nullopt;
  }
  const std::string_view slot = results[0][0].text;
  call.result_loads = uses_of(after, slot);
  const bool are_plain = std::ranges::all_of(call.result_loads, [&](const statement *load) {
    return copies_slot(*load, "ld", slot) && load->operands[0].size() == 1;
  });
  return are_plain ? std::optional(std::move(call)) : std::nullopt;
}

bool function_body::is_parameter(std::string_view name) const {
  return std::ranges::find(function_.parameters, name, &ptx::declaration::name) !=
         function_.parameters.end();
}

void function_body::follow(const statement &writer, bool has_offset, value_sources &found,
                           std::vector<traced_operand> &pending) const {
  const std::vector<ptx::token_span> &operands = writer.operands;
  if (writer.opcode == "call" && !has_offset) {
    found.may_be_result = true;
    return;
  }
  if (operands.size() < 2 || operands[0].size() != 1) {
    found.may_be_other = true;
    return;
  }
  const bool makes_generic = writer.opcode == "cvta" && !writer.has(".to");
  if (makes_generic && writer.has(".local")) {
    found.may_be_local = true;
  } else if (makes_generic || writer.opcode == "mov") {
    pending.emplace_back(operands[1], has_offset);
  } else if (writer.opcode == "selp" && operands.size() == 4) {
    pending.emplace_back(operands[1], has_offset);
    pending.emplace_back(operands[2], has_offset);
  } else if (is_one_of(writer.opcode, {"add", "or"}) && integer_of(operands.back())) {
    pending.emplace_back(operands[1], true);
  } else if (writer.opcode == "ld" && !has_offset && is_parameter(addressed_name(operands[1]))) {
    found.parameters.insert(addressed_name(operands[1]));
  } else if (writer.opcode == "ld" && !has_offset &&
             param_variables_.contains(addressed_name(operands[1]))) {
    found.may_be_result = true;
  } else {
    found.may_be_other = true;
  }
}

value_sources function_body::sources_of(ptx::token_span operand) const {
  value_sources found;
  std::set<std::pair<std::string_view, bool>> seen;
  for (std::vector<traced_operand> pending = {{operand, false}};
       !pending.empty() && !found.may_be_other;) {
    const auto [next, has_offset] = pending.back();
    pending.pop_back();
    if (const std::optional<uint64_t> number = integer_of(next); number && !has_offset) {
      found.numbers.insert(*number);
      continue;
    }
    if (next.size() != 1 || next[0].kind != ptx::token_kind::name) {
      return {.may_be_other = true};
    }
    const std::string_view name = next[0].text;
    const auto writers = writers_.find(name);
    if (is_parameter(name) || writers == writers_.end()) {
      (is_parameter(name) ? found.parameters : found.symbols).insert(name);
      found.may_be_other |= has_offset;
    }
    if (writers == writers_.end() || !seen.emplace(name, has_offset).second) {
      continue;
    }
    for (const size_t index : writers->second) {
      follow(statements_[index], has_offset, found, pending);
    }
  }
  return found;
}

} // namespace ptxrt::loader
