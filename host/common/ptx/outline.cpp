#include "ptx/outline.hpp"

#include <algorithm>
#include <charconv>

namespace ptxrt::ptx {
namespace {

uint32_t leading_number(std::string_view text) {
  uint32_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

linkage parse_linkage(cursor &tokens) {
  for (const auto &[word, linked] : {std::pair(".extern", linkage::external),
                                     {".visible", linkage::visible},
                                     {".weak", linkage::weak},
                                     {".common", linkage::common}}) {
    if (tokens.accept(word)) {
      return linked;
    }
  }
  return linkage::internal;
}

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

/// Parses from `.entry` or `.func` to the end of the body, which stays as tokens. `first` is the
/// statement's first token, which may be its linkage.
function parse_function(cursor &tokens, const token &first, linkage linked) {
  function result = {.linked = linked};
  const token &keyword = tokens.next();
  result.line = keyword.line;
  result.is_kernel = keyword.text == ".entry";
  result.linkage_spans = {&first == &keyword ? first.text.substr(0, 0) : first.text};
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
      result.other_directives.push_back({tokens.next()});
      if (tokens.at(token_kind::number)) {
        result.other_directives.back().values = parse_extent(tokens);
      }
    }
  }
  result.head = text_between(keyword, tokens.previous());
  if (!tokens.at(";")) {
    tokens.expect("{");
    result.body = tokens.take_until("}");
  }
  result.text = text_between(first, tokens.next());
  if (linked == linkage::common || (linked == linkage::external && result.body)) {
    throw error(result.line, "'{}' cannot be {}", result.name,
                linked == linkage::common ? ".common" : ".extern and have a body");
  }
  return result;
}

void skip_file(cursor &tokens) {
  tokens.expect_integer(UINT32_MAX);
  if (!tokens.at(token_kind::string)) {
    tokens.fail_expecting("a file's name in quotes");
  }
  tokens.next();
  while (tokens.accept(",")) {
    tokens.expect_integer();
  }
}

void check_variable(const declaration &item) {
  if (item.is_extern && !item.initializer.empty()) {
    throw error(item.line, "'{}' cannot be .extern and have an initialiser", item.name);
  }
  if (!item.is_extern && item.count == 0 && initializer_count(item) == 0) {
    throw error(item.line, "'{}' needs a size, or .extern", item.name);
  }
  if (item.element == pred && item.where != space::reg) {
    throw error(item.line, "'{}' is a predicate, and so must be a register", item.name);
  }
}

} // namespace

bool have_same_prototype(const function &first, const function &second) {
  const auto alike = [](const declaration &left, const declaration &right) {
    return left.size() == right.size() && left.is_aggregate == right.is_aggregate &&
           (left.is_aggregate || left.element.is_float() == right.element.is_float());
  };
  return first.is_kernel == second.is_kernel &&
         std::ranges::equal(first.results, second.results, alike) &&
         std::ranges::equal(first.parameters, second.parameters, alike);
}

outline::outline(std::string source)
    : source_(std::make_unique<const std::string>(std::move(source))), tokens_(tokenize(*source_)) {
  cursor tokens(tokens_);
  parse_header(tokens);
  while (!tokens.at(token_kind::end)) {
    parse_item(tokens);
  }
}

void outline::parse_header(cursor &tokens) {
  tokens.expect(".version");
  const std::string_view number = tokens.peek().text;
  const size_t dot = number.find('.');
  if (!tokens.at(token_kind::number) || dot == 0 || dot > 2 || number.size() != dot + 2 ||
      number.find_first_not_of("0123456789.") != std::string_view::npos) {
    tokens.fail_expecting("a version such as 7.8");
  }
  version = leading_number(number) * 10 + leading_number(number.substr(dot + 1));
  version_span = tokens.next().text;

  tokens.expect(".target");
  do {
    if (const std::string_view word = tokens.expect_name(); word.starts_with("sm_")) {
      target = word;
      architecture = leading_number(word.substr(3));
    }
  } while (tokens.accept(","));
  if (architecture == 0) {
    throw error(tokens.previous().line, ".target names no architecture, such as sm_75");
  }
  if (tokens.accept(".address_size")) {
    if (!tokens.at("32") && !tokens.at("64")) {
      tokens.fail_expecting("32 or 64");
    }
    address_size = tokens.expect_integer();
  }
  header_ = text_between(tokens_.front(), tokens.previous());
}

void outline::parse_item(cursor &tokens) {
  const token &first = tokens.peek();
  const linkage linked = parse_linkage(tokens);
  if (tokens.at(".entry") || tokens.at(".func")) {
    add(parse_function(tokens, first, linked));
  } else if (find_space(tokens.peek().text)) {
    for (declaration &item : parse_declarations(tokens)) {
      item.text = text_between(first, tokens.previous());
      item.linked = linked;
      item.is_extern = linked == linkage::external;
      check_variable(item);
      add(item);
    }
  } else if (linked != linkage::internal) {
    tokens.fail_expecting(fmt::format("a function or a variable after {}", first.text));
  } else if (tokens.accept(".alias")) {
    parse_alias(tokens);
  } else if (tokens.accept(".file")) {
    skip_file(tokens);
  } else if (tokens.accept(".section")) {
    sections.insert(tokens.peek().text);
    tokens.take_until("{");
    tokens.next();
    tokens.take_until("}");
    tokens.next();
  } else if (tokens.accept(".pragma")) {
    tokens.take_until(";");
    tokens.next();
  } else {
    tokens.fail_expecting("a function or a variable");
  }
}

void outline::parse_alias(cursor &tokens) {
  const token alias = tokens.peek();
  tokens.expect_name();
  tokens.expect(",");
  const function *original = find_function(tokens.peek().text);
  if (original == nullptr || original->is_kernel) {
    tokens.fail_expecting("the name of a device function");
  }
  tokens.next();
  tokens.expect(";");
  const function *declared = find_function(alias.text);
  if (variable_index_.contains(alias.text) || declared == original ||
      (declared != nullptr && (declared->body || declared->name != alias.text))) {
    throw error(alias.line, "'{}' is defined twice", alias.text);
  }
  if (declared != nullptr && !have_same_prototype(*declared, *original)) {
    throw error(alias.line, "'{}' and '{}' have different prototypes", alias.text, original->name);
  }
  function_index_[alias.text] = original - functions.data();
  aliases.push_back(alias);
}

void outline::add(function item) {
  if (variable_index_.contains(item.name)) {
    throw error(item.line, "'{}' is both a variable and a function", item.name);
  }
  const auto [entry, is_new] = function_index_.try_emplace(item.name, functions.size());
  if (is_new) {
    functions.push_back(std::move(item));
    return;
  }
  function &known = functions[entry->second];
  if (item.body && (known.body || known.name != item.name)) {
    throw error(item.line, "'{}' is defined twice", item.name);
  }
  if (!have_same_prototype(known, item)) {
    throw error(item.line, "'{}' has another prototype on line {}", item.name, known.line);
  }
  known.linkage_spans.push_back(item.linkage_spans.front());
  if (item.body) {
    if (item.linked == linkage::internal && known.linked != linkage::external) {
      item.linked = known.linked;
    }
    item.linkage_spans = std::move(known.linkage_spans);
    known = std::move(item);
  }
}

void outline::add(const declaration &item) {
  if (function_index_.contains(item.name)) {
    throw error(item.line, "'{}' is both a function and a variable", item.name);
  }
  const auto [entry, is_new] = variable_index_.try_emplace(item.name, variables.size());
  if (is_new) {
    variables.push_back(item);
  } else if (declaration &known = variables[entry->second]; known.is_extern) {
    const uint32_t alignment = std::max(known.alignment, item.alignment);
    known = item;
    known.alignment = alignment;
  } else if (!item.is_extern) {
    throw error(item.line, "'{}' is defined twice", item.name);
  }
}

const function *outline::find_function(std::string_view name) const {
  const auto entry = function_index_.find(name);
  return entry == function_index_.end() ? nullptr : &functions[entry->second];
}

const declaration *outline::find_variable(std::string_view name) const {
  const auto entry = variable_index_.find(name);
  return entry == variable_index_.end() ? nullptr : &variables[entry->second];
}

std::optional<std::string_view> outline::first_declaration(std::string_view name) const {
  for (const auto *index : {&function_index_, &variable_index_}) {
    if (const auto entry = index->find(name); entry != index->end()) {
      return entry->first;
    }
  }
  return std::nullopt;
}

std::vector<const function *> outline::kernels() const {
  std::vector<const function *> found;
  for (const function &item : functions) {
    if (item.is_kernel && item.body) {
      found.push_back(&item);
    }
  }
  return found;
}

name_set outline::reachable_from(const std::vector<const function *> &roots) const {
  name_set reached;
  std::vector<token_span> pending;
  const auto visit = [&](std::string_view name, token_span uses) {
    if (reached.insert(name).second) {
      pending.push_back(uses);
    }
  };
  for (const function *root : roots) {
    visit(root->name, root->body.value_or(token_span{}));
  }
  while (!pending.empty()) {
    const token_span uses = pending.back();
    pending.pop_back();
    for (size_t at = 0; at < uses.size(); ++at) {
      const token &word = uses[at];
      if (word.kind != token_kind::name || is_opcode(uses, at)) {
        continue;
      }
      if (const function *callee = find_function(word.text)) {
        visit(callee->name, callee->body.value_or(token_span{}));
      } else if (const declaration *variable = find_variable(word.text)) {
        visit(variable->name, variable->initializer);
      }
    }
  }
  return reached;
}

} // namespace ptxrt::ptx
