#include "cpu/check/silencing.hpp"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ptxrt::cpu::check {
namespace {

bool is_name_letter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Removes and returns a C++ name, a number, a comment, a literal or else one character.
llvm::StringRef take_source_token(llvm::StringRef &rest) {
  size_t size = 1;
  if (rest.starts_with("//")) {
    size = rest.find('\n');
  } else if (rest.starts_with("/*")) {
    size = std::min(rest.find("*/"), rest.size()) + 2;
  } else if (llvm::isDigit(rest.front())) {
    size = rest.find_if([](char letter) { return !is_name_letter(letter) && letter != '\''; });
  } else if (is_name_letter(rest.front())) {
    size = rest.find_if_not(is_name_letter);
  } else if (rest.front() == '"' || rest.front() == '\'') {
    while (size < rest.size() && rest[size] != rest.front() && rest[size] != '\n') {
      size += rest[size] == '\\' ? 2 : 1;
    }
    ++size;
  }
  const llvm::StringRef token = rest.take_front(size);
  rest = rest.substr(token.size());
  return token;
}

/// The names before a parenthesis in the heads of the braces around a position, such as `sum` in
/// `float sum(int n) {`. PTX's line tables do not name a function that was inlined.
std::vector<std::string> functions_around(const ptx::source_position &position) {
  const auto file = llvm::MemoryBuffer::getFile(position.file);
  std::vector<std::vector<llvm::StringRef>> heads(1);
  llvm::StringRef rest = file ? (*file)->getBuffer() : "";
  llvm::StringRef last;
  int depth = 0;
  std::vector<std::string> names;
  for (uint32_t line = 1; !rest.empty() && line <= position.line;) {
    const llvm::StringRef token = take_source_token(rest);
    line += token.count('\n');
    if (token == "(" && depth++ == 0) {
      heads.back().push_back(last);
    } else if (token == ")") {
      depth = std::max(depth - 1, 0);
    } else if (depth == 0 && token == "{") {
      heads.emplace_back();
    } else if (depth == 0 && (token == "}" || token == ";")) {
      // A function that ends on the line holds it too.
      if (token == "}" && heads.size() > 1) {
        heads.pop_back();
        if (line == position.line) {
          llvm::transform(heads.back(), std::back_inserter(names),
                          std::mem_fn(&llvm::StringRef::str));
        }
      }
      heads.back().clear();
    }
    last = token.trim().empty() ? last : token;
  }
  heads.pop_back();
  for (const std::vector<llvm::StringRef> &head : heads) {
    llvm::transform(head, std::back_inserter(names), std::mem_fn(&llvm::StringRef::str));
  }
  return names;
}

bool matches_ptx_line(const suppression &rule, const source_map &sources, uint32_t line) {
  const std::vector<ptx::source_position> positions = sources.positions_at(line);
  if (rule.where == suppression::scope::line) {
    return std::ranges::any_of(
        positions, [&](const auto &each) { return rule.matches_line(each.file, each.line); });
  }
  // The source's text gives no namespace.
  suppression unqualified = rule;
  unqualified.pattern = rule.pattern.substr(rule.pattern.rfind(':') + 1);
  const auto is_named = [&](const std::string &name) {
    return unqualified.pattern != "*" && unqualified.matches_name(name);
  };
  return rule.matches_name(sources.function_at(line)) ||
         std::ranges::any_of(positions, [&](const ptx::source_position &each) {
           return std::ranges::any_of(functions_around(each), is_named);
         });
}

bool matches_site(const suppression &rule, const site &where) {
  if (where.code == nullptr) {
    return false;
  }
  if (rule.where == suppression::scope::kernel) {
    return rule.matches_name(where.code->name()) || rule.pattern == where.code->source->name;
  }
  return rule.where == suppression::scope::all ||
         std::ranges::any_of(where.lines, [&](uint32_t line) {
           return matches_ptx_line(rule, where.code->owner->sources(), line);
         });
}

} // namespace

bool is_silenced(std::span<const suppression> rules, const sighting &seen) {
  return std::ranges::any_of(rules, [&](const suppression &rule) {
    return rule.kind.value_or(seen.kind) == seen.kind &&
           (matches_site(rule, seen.here) || matches_site(rule, seen.other));
  });
}

} // namespace ptxrt::cpu::check
