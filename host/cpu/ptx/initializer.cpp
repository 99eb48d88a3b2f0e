#include "cpu/ptx/initializer.hpp"

#include "cpu/ptx/constant.hpp"

#include <bit>

namespace ptxrt::ptx {
namespace {

uint64_t parse_address(cursor &tokens, const address_lookup &address_of) {
  const bool generic = tokens.accept("generic");
  if (generic) {
    tokens.expect("(");
  }
  const token name = tokens.peek();
  tokens.expect_name();
  if (generic) {
    tokens.expect(")");
  }
  return address_of(name, generic) + parse_offset(tokens);
}

/// One byte of an unaligned pointer: 0xFF00(generic(table)).
uint64_t parse_masked(cursor &tokens, const address_lookup &address_of) {
  const uint32_t line = tokens.line();
  const uint64_t mask = tokens.expect_integer();
  const int shift = std::countr_zero(mask);
  if (mask == 0 || shift % 8 != 0 || mask >> shift != 0xFF) {
    throw error(line, "the mask {:#x} must cover one whole byte", mask);
  }
  tokens.expect("(");
  const uint64_t value =
      at_constant(tokens) ? parse_integer(tokens) : parse_address(tokens, address_of);
  tokens.expect(")");
  return (value & mask) >> shift;
}

class initializer_parser {
public:
  initializer_parser(const declaration &variable, const address_lookup &address_of)
      : variable_(variable), address_of_(address_of), tokens_(variable.initializer) {}

  std::vector<std::byte> run() && {
    if (!tokens_.at(token_kind::end)) {
      parse_item(0);
    }
    if (!tokens_.at(token_kind::end)) {
      tokens_.fail_expecting("';'");
    }
    return std::move(bytes_);
  }

private:
  void parse_item(size_t axis) {
    if (axis == variable_.extents.size()) {
      return add_value();
    }
    tokens_.expect("{");
    const uint64_t extent = variable_.extents[axis];
    uint64_t count = 0;
    for (bool has_more = !tokens_.at("}"); has_more; has_more = tokens_.accept(",")) {
      if (++count > extent && extent != 0) {
        throw error(tokens_.line(), "'{}' has more values than elements", variable_.name);
      }
      parse_item(axis + 1);
    }
    if (count < extent && variable_.vector_length != 1 && axis + 1 == variable_.extents.size()) {
      tokens_.fail_expecting(fmt::format("{} values in a vector", extent));
    }
    if (!tokens_.accept("}")) {
      tokens_.fail_expecting("',' or '}'");
    }
    has_short_row_ |= count < extent;
  }

  void add_value() {
    // The manual pads a short row with zeros, and ptxas does not.
    if (has_short_row_) {
      throw error(tokens_.line(),
                  "the CPU device does not support the short rows in the initialiser of '{}'",
                  variable_.name);
    }
    const uint32_t line = tokens_.line();
    const std::optional<uint64_t> value = parse_value();
    if (!value) {
      throw error(line, "a value in this initialiser is not of type {}", variable_.element.name);
    }
    for (uint32_t byte = 0; byte < variable_.element.size(); ++byte) {
      bytes_.push_back(static_cast<std::byte>(byte < sizeof *value ? *value >> byte * 8 : 0));
    }
  }

  std::optional<uint64_t> parse_value() {
    const type element = variable_.element;
    if (!at_constant(tokens_)) {
      if (!tokens_.at(token_kind::name)) {
        tokens_.fail_expecting("a value");
      }
      const uint64_t address = parse_address(tokens_, address_of_);
      return element.is_float() || element.width < 32 ? std::nullopt : std::optional(address);
    }
    if (tokens_.at(token_kind::number) && tokens_.peek(1).text == "(") {
      const uint64_t byte = parse_masked(tokens_, address_of_);
      return element.is_float() ? std::nullopt : std::optional(byte);
    }
    return parse_constant(tokens_).bits_as(element);
  }

  const declaration &variable_;
  const address_lookup &address_of_;
  cursor tokens_;
  std::vector<std::byte> bytes_;
  bool has_short_row_ = false;
};

} // namespace

std::vector<std::byte> evaluate_initializer(const declaration &variable,
                                            const address_lookup &address_of) {
  return initializer_parser(variable, address_of).run();
}

} // namespace ptxrt::ptx
