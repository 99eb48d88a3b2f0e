#include "cpu/ptx/constant.hpp"

#include <bit>
#include <charconv>

namespace ptxrt::ptx {
namespace {

using kind = operand::kind;

struct value {
  uint64_t bits = 0;
  bool is_unsigned = false;
  kind form = kind::integer;

  static value from_bool(bool holds) { return {holds ? 1U : 0U}; }
  static value from_double(double number) {
    return {.bits = std::bit_cast<uint64_t>(number), .form = kind::f64};
  }
};

template <class Number>
std::optional<value> compare(std::string_view op, Number left, Number right) {
  for (const auto &[text, holds] : {std::pair("==", left == right),
                                    {"!=", left != right},
                                    {"<", left < right},
                                    {"<=", left <= right},
                                    {">", left > right},
                                    {">=", left >= right}}) {
    if (op == text) {
      return value::from_bool(holds);
    }
  }
  return std::nullopt;
}

value apply_to_doubles(std::string_view op, double left, double right, uint32_t line) {
  if (const std::optional<value> compared = compare(op, left, right)) {
    return *compared;
  }
  switch (op[0]) {
  case '+':
    return value::from_double(left + right);
  case '-':
    return value::from_double(left - right);
  case '*':
    return value::from_double(left * right);
  case '/':
    if (right == 0) {
      throw error(line, "a constant expression divides by zero");
    }
    return value::from_double(left / right);
  default:
    throw error(line, "'{}' needs integers", op);
  }
}

value divide(char op, value left, value right, uint32_t line) {
  if (right.bits == 0) {
    throw error(line, "a constant expression divides by zero");
  }
  if (op == '%' || left.is_unsigned || right.is_unsigned) {
    return {op == '%' ? left.bits % right.bits : left.bits / right.bits, true};
  }
  // INT64_MIN / -1 would trap.
  const auto divisor = static_cast<int64_t>(right.bits);
  return {divisor == -1 ? -left.bits
                        : static_cast<uint64_t>(static_cast<int64_t>(left.bits) / divisor)};
}

value apply_operator(std::string_view op, value left, value right, uint32_t line) {
  if (left.form == kind::f64 && right.form == kind::f64) {
    return apply_to_doubles(op, std::bit_cast<double>(left.bits), std::bit_cast<double>(right.bits),
                            line);
  }
  if (left.form != kind::integer || right.form != kind::integer) {
    throw error(line, "'{}' needs two integers or two doubles", op);
  }
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const auto signed_a = static_cast<int64_t>(a);
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  if (const std::optional<value> compared =
          is_unsigned ? compare(op, a, b) : compare(op, signed_a, static_cast<int64_t>(b))) {
    return *compared;
  }
  switch (op[0]) {
  case '+':
    return {a + b, is_unsigned};
  case '-':
    return {a - b, is_unsigned};
  case '*':
    return {a * b, is_unsigned};
  case '^':
    return {a ^ b, is_unsigned};
  case '&':
    return op == "&&" ? value::from_bool(a != 0 && b != 0) : value{a & b, is_unsigned};
  case '|':
    return op == "||" ? value::from_bool(a != 0 || b != 0) : value{a | b, is_unsigned};
  case '<':
    return {a << b % 64, left.is_unsigned};
  case '>':
    return {left.is_unsigned ? a >> b % 64 : signed_a >> b % 64, left.is_unsigned};
  default:
    return divide(op[0], left, right, line);
  }
}

value require_integer(value given, uint32_t line) {
  if (given.form != kind::integer) {
    throw error(line, "this part of a constant expression must be an integer");
  }
  return given;
}

value parse_literal(cursor &tokens) {
  if (tokens.accept("WARP_SZ")) {
    return {32};
  }
  if (!tokens.at(token_kind::number)) {
    tokens.fail_expecting("a number");
  }
  const std::string_view text = tokens.peek().text;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 32) : '\0';
  value result = {.form = prefix == 'f' ? kind::f32 : kind::f64};
  std::from_chars_result parsed = {};
  if (prefix == 'f' || prefix == 'd') {
    if (text.size() == (prefix == 'f' ? 10 : 18)) {
      parsed = std::from_chars(text.begin() + 2, text.end(), result.bits, 16);
    }
  } else if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double number = 0;
    parsed = std::from_chars(text.begin(), text.end(), number);
    result = value::from_double(number);
  } else {
    const uint64_t bits = tokens.expect_integer();
    return {bits, text.ends_with('U') || bits > INT64_MAX};
  }
  if (parsed.ptr != text.end() || parsed.ec != std::errc()) {
    tokens.fail_expecting("a number");
  }
  tokens.next();
  return result;
}

struct binary_operator {
  std::string_view text;
  int precedence;
};

/// The binary operator that comes next, or null. The lexer makes a token of each character.
const binary_operator *find_operator(const cursor &tokens) {
  // Those of two characters come first, so that the longest match wins.
  static constexpr binary_operator all[] = {
      {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
      {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
      {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
  };
  const token &first = tokens.peek();
  if (first.kind != token_kind::punctuation) {
    return nullptr;
  }
  const bool is_pair =
      tokens.peek(1).kind == token_kind::punctuation && touch(first, tokens.peek(1));
  const std::string_view text(first.text.begin(), tokens.peek(is_pair ? 1 : 0).text.end());
  for (const binary_operator &each : all) {
    if (text[0] == each.text[0] && text.starts_with(each.text)) {
      return &each;
    }
  }
  return nullptr;
}

value parse_expression(cursor &tokens, size_t depth);

value parse_unary(cursor &tokens, size_t depth) {
  const uint32_t line = tokens.line();
  if (depth > max_nesting) {
    throw error(line, "a constant expression is nested more than {} deep", max_nesting);
  }
  const auto integer = [&] { return require_integer(parse_unary(tokens, depth + 1), line).bits; };
  if (tokens.at("+") || tokens.at("-")) {
    const bool is_minus = tokens.next().text == "-";
    value result = parse_unary(tokens, depth + 1);
    if (result.form == kind::f32) {
      throw error(line, "a constant that starts with 0f cannot take a sign");
    }
    if (is_minus) {
      result.bits = result.form == kind::f64 ? result.bits ^ uint64_t{1} << 63 : -result.bits;
    }
    return result;
  }
  if (tokens.accept("!")) {
    return value::from_bool(integer() == 0);
  }
  if (tokens.accept("~")) {
    return {~integer(), true};
  }
  if (!tokens.accept("(")) {
    return parse_literal(tokens);
  }
  if (tokens.at(".s64") || tokens.at(".u64")) {
    const bool is_unsigned = tokens.next().text == ".u64";
    tokens.expect(")");
    return {integer(), is_unsigned};
  }
  const value inner = parse_expression(tokens, depth + 1);
  tokens.expect(")");
  return inner;
}

value parse_binary(cursor &tokens, int min_precedence, size_t depth) {
  value left = parse_unary(tokens, depth);
  for (const binary_operator *op = find_operator(tokens);
       op != nullptr && op->precedence >= min_precedence; op = find_operator(tokens)) {
    const uint32_t line = tokens.next().line;
    if (op->text.size() == 2) {
      tokens.next();
    }
    left = apply_operator(op->text, left, parse_binary(tokens, op->precedence + 1, depth), line);
  }
  return left;
}

value parse_expression(cursor &tokens, size_t depth) {
  const uint32_t line = tokens.line();
  const value condition = parse_binary(tokens, 0, depth);
  if (!tokens.accept("?")) {
    return condition;
  }
  const value yes = require_integer(parse_expression(tokens, depth + 1), line);
  tokens.expect(":");
  const value no = require_integer(parse_expression(tokens, depth + 1), line);
  // Unlike in C, the chosen operand keeps its own type.
  return require_integer(condition, line).bits != 0 ? yes : no;
}

} // namespace

bool at_constant(const cursor &tokens) {
  const token &first = tokens.peek(tokens.at("!") ? 1 : 0);
  return first.kind == token_kind::number || first.text == "WARP_SZ" ||
         (first.kind == token_kind::punctuation &&
          first.text.find_first_of("+-~!(") != std::string_view::npos);
}

operand parse_constant(cursor &tokens) {
  const value result = parse_expression(tokens, 0);
  return {.form = result.form, .value = result.bits};
}

uint64_t parse_integer(cursor &tokens) {
  const uint32_t line = tokens.line();
  return require_integer(parse_expression(tokens, 0), line).bits;
}

uint64_t parse_offset(cursor &tokens) { return tokens.accept("+") ? parse_integer(tokens) : 0; }

} // namespace ptxrt::ptx
