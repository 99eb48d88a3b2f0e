#include "ptx/prototype.hpp"

#include <algorithm>

namespace ptxrt::ptx {
namespace {

dim3 parse_extent(cursor &tokens) {
  dim3 extent;
  for (uint32_t *axis : {&extent.x, &extent.y, &extent.z}) {
    *axis = tokens.expect_integer(UINT32_MAX);
    if (!tokens.accept(",")) {
      break;
    }
  }
  return extent;
}

dim3 parse_thread_count(cursor &tokens) {
  const uint32_t line = tokens.line();
  const dim3 extent = parse_extent(tokens);
  if (extent.x == 0 || extent.y == 0 || extent.z == 0) {
    throw error(line, "a count of threads cannot be zero");
  }
  return extent;
}

} // namespace

function parse_function(cursor &tokens, const token &first, linkage linked) {
  function result = {.linked = linked};
  result.line = tokens.line();
  result.is_kernel = tokens.next().text == ".entry";
  result.results = parse_parameters(tokens);
  result.name = tokens.expect_symbol();
  result.parameters = parse_parameters(tokens);
  while (tokens.at(token_kind::directive)) {
    if (tokens.accept(".maxntid")) {
      result.max_threads = parse_thread_count(tokens);
    } else if (tokens.accept(".reqntid")) {
      result.required_threads = parse_thread_count(tokens);
    } else if (tokens.accept(".pragma")) {
      tokens.take_until(";");
      tokens.next();
    } else {
      result.other_directives.push_back(tokens.next());
      if (tokens.at(token_kind::number)) {
        parse_extent(tokens);
      }
    }
  }
  if (!tokens.at(";")) {
    tokens.expect("{");
    result.body = tokens.take_until("}");
  }
  result.text = {first.text.begin(), tokens.next().text.end()};
  if (linked == linkage::common || (linked == linkage::external && result.body)) {
    throw error(result.line, "'{}' cannot be {}", result.name,
                linked == linkage::common ? ".common" : ".extern and have a body");
  }
  return result;
}

bool have_same_prototype(const function &first, const function &second) {
  const auto alike = [](const declaration &left, const declaration &right) {
    return left.size() == right.size() && left.is_aggregate == right.is_aggregate &&
           (left.is_aggregate || left.element.is_float() == right.element.is_float());
  };
  return first.is_kernel == second.is_kernel &&
         std::ranges::equal(first.results, second.results, alike) &&
         std::ranges::equal(first.parameters, second.parameters, alike);
}

} // namespace ptxrt::ptx
