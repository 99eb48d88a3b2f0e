#include "cpu/check/source_lines.hpp"

#include "ptx/line_table.hpp"

#include <llvm/ADT/StringExtras.h>

namespace ptxrt::cpu::check {
namespace {

llvm::StringRef line_of(llvm::StringRef text, uint32_t line) {
  for (; line > 1; --line) {
    text = text.split('\n').second;
  }
  return text.split('\n').first;
}

} // namespace

std::string instruction_at(std::string_view ptx, uint32_t line) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line_of(ptx, line).split("//").first, words);
  // A rewrite may have put a whole function's body on the line.
  constexpr size_t longest = 200;
  const std::string text = llvm::join(words, " ");
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

std::vector<std::string> source_of(std::string_view ptx, uint32_t line) {
  std::vector<std::string> places;
  for (const auto &[file, number, column] :
       ptx::line_table(ptx, ptx::tokenize(ptx)).positions_at(line)) {
    places.push_back(fmt::format("{}:{}:{}", ptx::shortened_path(file), number, column));
  }
  return places;
}

} // namespace ptxrt::cpu::check
