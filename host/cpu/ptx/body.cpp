#include "cpu/ptx/body.hpp"

#include "cpu/ptx/constant.hpp"
#include "cpu/ptx/declarations.hpp"

#include <bit>

namespace ptxrt::ptx {
namespace {

using kind = operand::kind;

operand parse_scalar(cursor &tokens) {
  if (at_constant(tokens)) {
    return parse_constant(tokens);
  }
  operand result;
  result.is_negated = tokens.accept("!");
  result.name = tokens.expect_name();
  if (tokens.at(token_kind::directive)) {
    result.component = tokens.next().text;
  }
  result.value = parse_offset(tokens);
  return result;
}

operand parse_items(cursor &tokens, kind form, std::string_view closer) {
  operand result = {.form = form};
  if (!tokens.accept(closer)) {
    do {
      result.items.push_back(parse_scalar(tokens));
    } while (tokens.accept(","));
    tokens.expect(closer);
  }
  return result;
}

operand parse_operand(cursor &tokens, bool takes_lists) {
  if (tokens.accept("{")) {
    return parse_items(tokens, kind::vector, "}");
  }
  if (takes_lists && tokens.accept("(")) {
    return parse_items(tokens, kind::list, ")");
  }
  if (tokens.accept("[")) {
    operand result = parse_scalar(tokens);
    if (result.form == kind::f32 || result.form == kind::f64 || result.is_negated ||
        !result.component.empty()) {
      throw error(tokens.line(), "an address is a name, an integer or their sum");
    }
    result.form = kind::address;
    tokens.expect("]");
    return result;
  }
  if (tokens.at(token_kind::name) && tokens.peek(1).text == "[") {
    operand result = {.form = kind::element, .name = tokens.next().text};
    tokens.next();
    result.items = {parse_scalar(tokens)};
    tokens.expect("]");
    return result;
  }
  operand first = parse_scalar(tokens);
  if (tokens.accept("|")) {
    return {.form = kind::pair, .items = {first, parse_scalar(tokens)}};
  }
  return first;
}

instruction parse_instruction(cursor &tokens) {
  instruction result;
  if (tokens.accept("@")) {
    result.guard = {.is_negated = tokens.accept("!")};
    result.guard->name = tokens.expect_name();
  }
  result.line = tokens.line();
  if (!tokens.at(token_kind::name)) {
    tokens.fail_expecting("an instruction");
  }
  result.opcode = tokens.next().text;
  while (tokens.at(token_kind::directive)) {
    result.modifiers.push_back(tokens.next().text);
  }
  result.operand_tokens = tokens.take_until(";");
  tokens.next();
  return result;
}

call_prototype parse_call_targets(cursor &tokens, const label &self, const outline &module) {
  const function *first = nullptr;
  do {
    const function *target = module.find_function(tokens.peek().text);
    if (target == nullptr || target->is_kernel) {
      tokens.fail_expecting("the name of a device function");
    }
    require_declared(module, tokens.peek().text, tokens.line());
    first = first == nullptr ? target : first;
    if (!have_same_prototype(*first, *target)) {
      throw error(tokens.line(), "'{}' and '{}' have different prototypes", first->name,
                  target->name);
    }
    tokens.next();
  } while (tokens.accept(","));
  tokens.expect(";");
  return {self, first->results, first->parameters};
}

/// Skips the operands of `.loc`: a file, a line, a column, and perhaps where they were inlined.
void skip_location(cursor &tokens) {
  const auto skip_position = [&] {
    for (int part = 0; part < 3; ++part) {
      tokens.expect_integer(UINT32_MAX);
    }
  };
  skip_position();
  if (tokens.accept(",")) {
    tokens.expect("function_name");
    if (!tokens.accept(".debug_str")) {
      tokens.expect_name();
    }
    parse_offset(tokens);
    tokens.expect(",");
    tokens.expect("inlined_at");
    skip_position();
  }
}

void parse_labelled(cursor &tokens, block &into, const outline &module) {
  const label self = {tokens.line(), tokens.expect_name()};
  tokens.expect(":");
  if (tokens.accept(".branchtargets")) {
    branch_targets table = {self};
    do {
      auto &[name, count] = table.targets.emplace_back(tokens.expect_name(), std::nullopt);
      if (tokens.accept("<")) {
        count = tokens.expect_integer(UINT32_MAX);
        tokens.expect(">");
      }
    } while (tokens.accept(","));
    tokens.expect(";");
    into.statements.emplace_back(std::move(table));
  } else if (tokens.accept(".callprototype")) {
    call_prototype prototype = {self, parse_parameters(tokens)};
    tokens.expect("_");
    prototype.parameters = parse_parameters(tokens);
    tokens.accept(".noreturn");
    while (tokens.accept(".abi_preserve") || tokens.accept(".abi_preserve_control")) {
      tokens.expect_integer();
    }
    tokens.expect(";");
    into.statements.emplace_back(std::move(prototype));
  } else if (tokens.accept(".calltargets")) {
    into.statements.emplace_back(parse_call_targets(tokens, self, module));
  } else {
    into.statements.emplace_back(self);
  }
}

block parse_block(cursor &tokens, const outline &module) {
  block result;
  while (!tokens.at(token_kind::end) && !tokens.accept("}")) {
    if (tokens.accept("{")) {
      result.statements.emplace_back(parse_block(tokens, module));
    } else if (find_space(tokens.peek().text)) {
      for (const declaration &item : parse_declarations(tokens)) {
        result.statements.emplace_back(item);
      }
    } else if (tokens.accept(".loc")) {
      skip_location(tokens);
    } else if (tokens.accept(".pragma")) {
      tokens.take_until(";");
      tokens.next();
    } else if (tokens.peek(1).text == ":") {
      parse_labelled(tokens, result, module);
    } else if (!tokens.accept(";")) {
      result.statements.emplace_back(parse_instruction(tokens));
    }
  }
  return result;
}

} // namespace

std::optional<uint64_t> operand::bits_as(type wanted) const {
  if (form == kind::integer) {
    return wanted.is_float() ? std::nullopt : std::optional(value);
  }
  const uint32_t own_width = form == kind::f32 ? 32 : 64;
  if (wanted.width == own_width && !wanted.is_integer()) {
    return value;
  }
  if (wanted == f32) {
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
  }
  if (wanted == f64) {
    return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(value))});
  }
  return std::nullopt;
}

void branch_targets::for_each_target(const std::function<void(std::string_view)> &visit) const {
  for (const auto &[name, count] : targets) {
    if (!count) {
      visit(name);
    }
    for (uint32_t number = 0; number < count.value_or(0); ++number) {
      visit(fmt::format("{}{}", name, number));
    }
  }
}

std::string instruction::spelling() const {
  std::string text(opcode);
  for (const std::string_view modifier : modifiers) {
    text += modifier;
  }
  return text;
}

std::vector<operand> instruction::parse_operands() const {
  std::vector<operand> operands;
  for (cursor tokens(operand_tokens); !tokens.at(token_kind::end);) {
    if (!operands.empty() && !tokens.accept(",")) {
      tokens.fail_expecting("',' or ';'");
    }
    operands.push_back(parse_operand(tokens, opcode == "call"));
  }
  return operands;
}

block parse_body(token_span body, const outline &module) {
  cursor tokens(body);
  return parse_block(tokens, module);
}

} // namespace ptxrt::ptx
