#include "toolchain/errors/call_chain.hpp"

#include "loader/program/call_location.hpp"
#include "toolchain/ir/module.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace ptxrt::toolchain {
namespace {

/// A breadth-first search, which remembers the use by which it came to each name.
class use_search {
public:
  void add(std::string_view name, const call_chain &callers) {
    if (seen_.emplace(name).second) {
      pending_.emplace_back(name, callers);
    }
  }
  bool is_done() const { return pending_.empty(); }
  std::pair<std::string, call_chain> next() {
    auto first = std::move(pending_.front());
    pending_.pop_front();
    return first;
  }

private:
  std::set<std::string> seen_;
  std::deque<std::pair<std::string, call_chain>> pending_;
};

call_chain with_frame(call_frame frame, call_chain callers) {
  callers.insert(callers.begin(), std::move(frame));
  return callers;
}

using ir::after;
using ir::consume_number;
using metadata_index = std::map<uint64_t, std::string_view>;

metadata_index index_metadata(const ir::module &code) {
  metadata_index nodes;
  for (const ir::entity &each : code.entities()) {
    if (std::string_view line = each.head; ir::consume(line, "!")) {
      const uint64_t number = consume_number(line);
      if (ir::consume(line, " = ")) {
        ir::consume(line, "distinct ");
        nodes[number] = line;
      }
    }
  }
  return nodes;
}

/// From the line's `!dbg`, which is a location or a function.
std::optional<loader::source_location> debug_location(const metadata_index &index,
                                                      std::string_view line) {
  const auto node_after = [&](std::string_view text, std::string_view mark) {
    text = after(text, mark);
    const auto found = text.empty() ? index.end() : index.find(consume_number(text));
    return found == index.end() ? "" : found->second;
  };
  const std::string_view node = node_after(line, "!dbg !");
  std::string_view number = after(node, "line: ");
  const std::string_view scope =
      node.starts_with("!DILocation(") ? node_after(node, "scope: !") : node;
  const auto field = [file = node_after(scope, "file: !")](std::string_view mark) {
    const std::string_view rest = after(file, mark);
    return std::filesystem::path(ir::unescaped(rest.substr(0, rest.find('"'))));
  };
  if (field("filename: \"").empty()) {
    return std::nullopt;
  }
  return loader::source_location{
      (field("directory: \"") / field("filename: \"")).lexically_normal(),
      static_cast<uint32_t>(consume_number(number))};
}

} // namespace

line_test mentions(std::string name) {
  return [name = std::move(name)](std::string_view line) {
    return std::ranges::any_of(ir::global_names(line), [&](std::string_view each) {
      // An overloaded intrinsic ends in its types.
      return ir::unquoted(each) == name ||
             (name.starts_with("llvm.") && each.starts_with(name + "."));
    });
  };
}

call_chain find_in_ir(std::string_view text, const std::string &file,
                      const std::vector<std::string> &roots, const line_test &is_wanted) {
  const ir::module code(text);
  const metadata_index index = index_metadata(code);
  // Only an .ll file is itself the text in which we search.
  const std::string text_file = file.ends_with(".ll") || file.ends_with(".LL") ? file : "";
  use_search search;
  for (const std::string &name : roots) {
    search.add(name, {});
  }
  auto unvisited = code.entities().begin();
  while (!search.is_done() || unvisited != code.entities().end()) {
    if (search.is_done()) {
      search.add(unvisited->is == ir::entity::kind::function ? unvisited->name : "", {});
      ++unvisited;
      continue;
    }
    const auto [name, callers] = search.next();
    const ir::entity *const user = code.find(name);
    for (size_t at = 0; user != nullptr && !user->is_declaration() && at <= user->body.size();
         ++at) {
      const std::string_view line = at == 0 ? user->head : user->body[at - 1];
      const auto chain = [&] {
        const auto number = static_cast<uint32_t>(text_file.empty() ? 0 : user->line + at);
        return with_frame(
            {std::string(ir::unquoted(user->name)),
             debug_location(index, line).value_or(loader::source_location{text_file, number})},
            callers);
      };
      if (is_wanted(line.substr(0, ir::find_outside(line, ";")))) {
        return chain();
      }
      for (const std::string_view used : ir::global_names(line)) {
        search.add(used, chain());
      }
    }
  }
  return {};
}

call_chain find_in_ptx(const ptx::outline &outline, const std::string &text_file,
                       const std::vector<std::string> &roots, std::string_view name) {
  const ptx::line_table lines(outline.source(), outline.tokens());
  use_search search;
  for (const std::string &root : roots) {
    if (outline.find_function(root) != nullptr) {
      search.add(root, {});
    }
  }
  while (!search.is_done()) {
    const auto [user, callers] = search.next();
    const ptx::function *const function = outline.find_function(user);
    for (const ptx::token &word : function != nullptr ? function->body.value_or(ptx::token_span{})
                                                      : outline.find_variable(user)->initializer) {
      if (outline.find_function(word.text) == nullptr &&
          outline.find_variable(word.text) == nullptr) {
        continue;
      }
      loader::source_location where = loader::location_of_call(lines, word.line);
      if (where.file.empty()) {
        where = {text_file, text_file.empty() ? 0 : word.line};
      }
      call_chain chain = with_frame({user, where}, callers);
      if (word.text == name) {
        return chain;
      }
      search.add(word.text, chain);
    }
  }
  return {};
}

std::string to_text(const call_chain &chain, const loader::symbol_names &names) {
  std::string text;
  for (const call_frame &frame : chain) {
    text += fmt::format("\n  in '{}'", names.full_name(frame.function));
    if (frame.where.line != 0) {
      text += fmt::format(" at {}:{}", ptx::shortened_path(frame.where.file), frame.where.line);
    }
  }
  return text;
}

} // namespace ptxrt::toolchain
