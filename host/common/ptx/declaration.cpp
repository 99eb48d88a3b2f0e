#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>

namespace ptxrt::ptx {
namespace {

/// Parses the state space, type and attributes that the names of one statement share.
declaration parse_head(cursor &tokens) {
  declaration head;
  const std::optional<space> where = find_space(tokens.peek().text);
  if (!where) {
    tokens.fail_expecting("a state space, such as .param");
  }
  head.where = *where;
  tokens.next();
  while (tokens.at(token_kind::directive)) {
    const token word = tokens.next();
    if (const std::optional<type> element = find_type(word.text)) {
      if (head.element.width != 0) {
        throw error(word.line, "a variable cannot be both {} and {}", head.element.name, word.text);
      }
      head.element = *element;
    } else if (word.text == ".align") {
      const uint64_t alignment = tokens.expect_integer();
      if (!std::has_single_bit(alignment) || alignment > max_alignment) {
        throw error(word.line, "an alignment must be a power of two up to {}", max_alignment);
      }
      // After .ptr it describes what is pointed at.
      head.alignment = head.is_pointer ? head.alignment : alignment;
    } else if (word.text == ".v2" || word.text == ".v4") {
      head.count = head.vector_length = word.text[2] - '0';
      head.is_aggregate = true;
    } else if (word.text == ".ptr") {
      head.is_pointer = true;
    } else if (word.text == ".attribute") {
      head.is_managed |= std::ranges::count(tokens.take_until(")"), ".managed", &token::text) != 0;
      while (tokens.accept(")")) {
      }
    } else if (word.text == ".texref" || word.text == ".samplerref" || word.text == ".surfref") {
      head.element = {word.text, type_kind::bits, 64};
    } else if (!head.is_pointer || !find_space(word.text)) {
      throw error(word.line, "'{}' is not a type or an attribute of a variable", word.text);
    }
  }
  if (head.element.width == 0) {
    tokens.fail_expecting("a type");
  }
  head.alignment = std::max<uint32_t>(head.alignment, head.size());
  return head;
}

uint64_t elements(const declaration &item, uint64_t rows, uint64_t row_length) {
  if (rows != 0 && row_length > max_elements / rows) {
    throw error(item.line, "'{}' has more than 2^40 elements", item.name);
  }
  return rows * row_length;
}

declaration parse_name(cursor &tokens, declaration result) {
  result.line = tokens.line();
  result.name = tokens.expect_symbol();
  if (tokens.accept("<")) {
    result.numbered = tokens.expect_integer(UINT32_MAX);
    tokens.expect(">");
  }
  while (tokens.accept("[")) {
    const uint64_t extent = tokens.at("]") ? 0 : tokens.expect_integer();
    tokens.expect("]");
    if (extent == 0 && !result.extents.empty()) {
      throw error(result.line, "only the first dimension of '{}' may be left open", result.name);
    }
    if (result.extents.size() == max_nesting) {
      throw error(result.line, "'{}' has more than {} dimensions", result.name, max_nesting);
    }
    result.extents.push_back(extent);
    result.count = elements(result, extent, result.count);
    result.is_aggregate = true;
  }
  if (result.vector_length != 1) {
    result.extents.push_back(result.vector_length);
  }
  return result;
}

} // namespace

std::optional<space> find_space(std::string_view directive) {
  static constexpr auto names = std::to_array<std::pair<std::string_view, space>>({
      {".reg", space::reg},
      {".param", space::param},
      {".param::entry", space::param},
      {".param::func", space::param},
      {".local", space::local},
      {".shared", space::shared},
      {".shared::cta", space::shared},
      {".const", space::constant},
      {".global", space::global},
  });
  for (const auto &[name, where] : names) {
    if (name == directive) {
      return where;
    }
  }
  return std::nullopt;
}

std::vector<declaration> parse_declarations(cursor &tokens) {
  const declaration head = parse_head(tokens);
  std::vector<declaration> all;
  do {
    all.push_back(parse_name(tokens, head));
    if (tokens.accept("=")) {
      all.back().initializer = tokens.take_until(";,");
      if (all.back().initializer.empty()) {
        tokens.fail_expecting("a value");
      }
    }
  } while (tokens.accept(","));
  tokens.expect(";");
  return all;
}

std::vector<declaration> parse_parameters(cursor &tokens) {
  std::vector<declaration> all;
  if (tokens.accept("(") && !tokens.accept(")")) {
    do {
      all.push_back(parse_name(tokens, parse_head(tokens)));
    } while (tokens.accept(","));
    tokens.expect(")");
  }
  return all;
}

uint64_t initializer_count(const declaration &variable) {
  uint64_t count = 0;
  cursor tokens(variable.initializer);
  if (tokens.accept("{") && !tokens.at("}")) {
    do {
      tokens.take_until("},");
      ++count;
    } while (tokens.accept(","));
  }
  for (size_t axis = 1; axis < variable.extents.size(); ++axis) {
    count = elements(variable, count, variable.extents[axis]);
  }
  return count;
}

} // namespace ptxrt::ptx
