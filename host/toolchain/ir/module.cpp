#include "toolchain/ir/module.hpp"

#include <algorithm>
#include <array>

namespace ptxrt::toolchain::ir {
namespace {

constexpr auto linkages = std::to_array<std::string_view>(
    {"private", "internal", "available_externally", "linkonce", "weak", "common", "appending",
     "extern_weak", "linkonce_odr", "weak_odr", "external"});

/// The head from its linkage on.
std::string_view keywords_of(const entity &global) {
  const std::string_view head = global.head;
  return global.is == entity::kind::function ? after(head, " ")
                                             : after(head.substr(global.name.size()), "= ");
}

entity read_head(std::string_view line) {
  entity read = {.head = std::string(line)};
  const bool is_function = line.starts_with("define ") || line.starts_with("declare ");
  if (!is_function && !line.starts_with('@')) {
    return read;
  }
  if (const std::vector<std::string_view> names = global_names(line); !names.empty()) {
    read.name = names[0];
    read.is = is_function ? entity::kind::function : entity::kind::variable;
    if (!is_function && read.has_keyword("alias")) {
      read.is = entity::kind::alias;
    }
  }
  return read;
}

} // namespace

bool entity::has_keyword(std::string_view word) const {
  for (std::string_view rest = keywords_of(*this); !rest.empty();) {
    const std::string_view next = consume_word(rest);
    if (next == word) {
      return true;
    }
    if (next == "global" || next == "constant" || next.starts_with('@')) {
      break;
    }
  }
  return false;
}

std::string_view entity::linkage() const {
  std::string_view rest = keywords_of(*this);
  const auto *const found = std::ranges::find(linkages, consume_word(rest));
  return found == linkages.end() ? "" : *found;
}

void entity::set_linkage(std::string_view linkage) {
  const size_t old_size = this->linkage().size();
  head.replace(head.size() - keywords_of(*this).size(), old_size == 0 ? 0 : old_size + 1,
               linkage.empty() ? "" : std::string(linkage) + " ");
}

bool entity::is_declaration() const {
  return is == kind::function ? head.starts_with("declare ")
                              : is == kind::variable && linkage().starts_with("extern");
}

std::string replace_globals(std::string_view line, const replacement_map &replacements) {
  std::string result;
  const char *copied = line.begin();
  for (const std::string_view name : global_names(line)) {
    if (const auto found = replacements.find(name); found != replacements.end()) {
      result.append(copied, name.begin() - 1).append(found->second);
      copied = name.end();
    }
  }
  return result.append(copied, line.end());
}

entity *module::find(std::string_view name) {
  const auto found = index_.find(std::string(name));
  return found == index_.end() ? nullptr : &entities_[found->second];
}

const entity *module::find(std::string_view name) const {
  const auto found = index_.find(std::string(name));
  return found == index_.end() ? nullptr : &entities_[found->second];
}

void module::append(std::string_view text) {
  bool is_in_function = false;
  for (uint32_t number = 1; !text.empty(); ++number, text = after(text, "\n")) {
    std::string_view line = text.substr(0, text.find('\n'));
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    // Hand-written IR, which is read to find a line in it, may close a function anywhere.
    if (is_in_function && !line.starts_with("define ")) {
      entities_.back().body.emplace_back(line);
      is_in_function = !line.starts_with('}');
      continue;
    }
    entity &read = entities_.emplace_back(read_head(line));
    read.line = number;
    if (read.is != entity::kind::other) {
      index_[read.name] = entities_.size() - 1;
    }
    is_in_function = line.starts_with("define ") && !line.ends_with('}');
  }
}

void module::declare(std::string_view declaration) {
  if (find(read_head(declaration).name) == nullptr) {
    append(declaration);
  }
}

void module::remove(entity &global) {
  index_.erase(global.name);
  global = {};
}

void module::replace(const replacement_map &replacements) {
  if (replacements.empty()) {
    return;
  }
  index_.clear();
  for (size_t index = 0; index < entities_.size(); ++index) {
    entity &each = entities_[index];
    each.head = replace_globals(each.head, replacements);
    for (std::string &line : each.body) {
      line = replace_globals(line, replacements);
    }
    if (each.is != entity::kind::other) {
      each.name = read_head(each.head).name;
      index_[each.name] = index;
    }
  }
}

void module::drop_attribute(std::string_view name) {
  // A group may not be empty, and LLVM ignores a string that it does not know.
  const std::string ignored = "\"ptxrt-dropped-" + std::string(name) + '"';
  for (entity &each : entities_) {
    if (each.head.starts_with("attributes #")) {
      each.head = replace_words(each.head, [&](std::string_view word) {
        return word == name ? std::optional(ignored) : std::nullopt;
      });
    }
  }
}

std::string module::text() const {
  std::string result;
  for (const entity &each : entities_) {
    result.append(each.head).push_back('\n');
    for (const std::string &line : each.body) {
      result.append(line).push_back('\n');
    }
  }
  return result;
}

} // namespace ptxrt::toolchain::ir
