#include "cpu/exec/source_map.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace ptxrt::cpu {
namespace {

bool is_library_header(llvm::StringRef file) {
  return file.contains("/include/ptxrt/") || file.starts_with("/usr/include/") ||
         file.contains("/lib/clang/") || file.contains("/lib/gcc/") ||
         file.contains("-linux/include/") || file.contains("/include/cccl/") ||
         (file.contains("/cuda") && file.starts_with("/usr/"));
}

} // namespace

void source_map::read() const {
  std::call_once(is_read_, [&] {
    llvm::append_range(lines_, llvm::split(outline_.source(), '\n'));
    table_.emplace(outline_.source(), outline_.tokens());
  });
}

std::string source_map::instruction_at(uint32_t line) const {
  read();
  llvm::SmallVector<llvm::StringRef> words;
  if (line - 1 < lines_.size()) {
    llvm::SplitString(llvm::StringRef(lines_[line - 1]).split("//").first, words);
  }
  const std::string text = llvm::join(words, " ");
  // The loader puts the whole body of a writer on the call's line.
  if (text.find("$site") != std::string::npos) {
    return "a compiled call of printf or assert";
  }
  constexpr size_t longest = 200;
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

std::vector<ptx::source_position> source_map::positions_at(uint32_t line) const {
  read();
  return table_->positions_at(line);
}

std::optional<ptx::source_position>
source_map::own_position(std::span<const uint32_t> lines) const {
  std::optional<ptx::source_position> innermost;
  for (const uint32_t line : lines) {
    for (const ptx::source_position &each : positions_at(line)) {
      if (!is_library_header(each.file)) {
        return each;
      }
      innermost = innermost.value_or(each);
    }
  }
  return innermost;
}

std::string source_map::function_at(uint32_t line) const {
  for (const ptx::function &each : outline_.functions) {
    if (each.body && !each.body->empty() && each.body->front().line <= line &&
        line <= each.body->back().line) {
      return demangled_name(each.name);
    }
  }
  return "";
}

std::string describe_position(const ptx::source_position &position) {
  return fmt::format("{}:{}:{}", ptx::shortened_path(position.file), position.line,
                     position.column);
}

std::string demangled_name(std::string_view symbol) {
  const std::string mangled(symbol);
  llvm::ItaniumPartialDemangler parts;
  if (parts.partialDemangle(mangled.c_str()) || !parts.isFunction()) {
    // A variable of a function is called `function(parameters)::variable`.
    const std::string whole = llvm::demangle(mangled);
    const size_t own = whole.rfind("::");
    return symbol.starts_with("_ZZ") && own != std::string::npos ? whole.substr(own + 2) : whole;
  }
  const std::unique_ptr<char, void (*)(void *)> name(parts.getFunctionName(nullptr, nullptr), free);
  return name.get();
}

} // namespace ptxrt::cpu
