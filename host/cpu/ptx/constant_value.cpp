#include "cpu/ptx/constant_value.hpp"

namespace ptxrt::ptx {
namespace {

using kind = operand::kind;
using value = constant_value;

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
  // The least integer over -1 would trap.
  const auto divisor = static_cast<int64_t>(right.bits);
  return {divisor == -1 ? -left.bits
                        : static_cast<uint64_t>(static_cast<int64_t>(left.bits) / divisor)};
}

} // namespace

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

} // namespace ptxrt::ptx
