#include "cpu/check/source_lines.hpp"

#include "ptx/lexer.hpp"

#include <filesystem>
#include <llvm/ADT/StringExtras.h>
#include <map>

namespace ptxrt::cpu::check {
namespace {

using position = std::array<uint64_t, 3>; // File, line and column.

llvm::StringRef line_of(llvm::StringRef text, uint32_t line) {
  for (; line > 1; --line) {
    text = text.split('\n').second;
  }
  return text.split('\n').first;
}

position take_position(ptx::cursor &tokens) {
  position found = {};
  for (uint64_t &part : found) {
    part = tokens.at(ptx::token_kind::number) ? tokens.expect_integer() : 0;
  }
  return found;
}

/// Compilers write the bytes of an accent in octal.
std::string unescape(llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    uint8_t letter = 0;
    if (text.consume_front("\\") && text.size() >= 3 &&
        !text.take_front(3).getAsInteger(8, letter)) {
      plain += static_cast<char>(letter);
      text = text.drop_front(3);
    } else {
      plain += text.take_front();
      text = text.substr(1);
    }
  }
  return plain;
}

std::string shortened(const std::filesystem::path &file) {
  std::error_code ignored;
  const auto near =
      file.lexically_normal().lexically_relative(std::filesystem::current_path(ignored));
  return near.empty() || *near.begin() == ".." ? file.lexically_normal() : near;
}

/// The `.loc` that holds at a line, and all that is needed to spell it.
struct line_table {
  line_table(std::string_view ptx, uint32_t line) {
    const std::vector<ptx::token> all = ptx::tokenize(ptx);
    for (ptx::cursor tokens(all); !tokens.at(ptx::token_kind::end);) {
      const ptx::token &word = tokens.next();
      if (word.text == ".file" && tokens.at(ptx::token_kind::number)) {
        const uint64_t number = tokens.expect_integer();
        files[number] = unescape(llvm::StringRef(tokens.next().text).trim('"'));
      } else if (word.line > line) {
        continue;
      } else if (word.text == ".entry" || word.text == ".func") {
        directive_line = 0;
      } else if (word.text == ".loc") {
        directive_line = word.line;
        inlined_at.erase(innermost = take_position(tokens));
      } else if (word.text == "inlined_at") {
        inlined_at[innermost] = take_position(tokens);
      }
    }
  }

  /// A comment has `?` for each byte past ASCII, which the table of files still knows.
  std::string respell(llvm::StringRef place) const {
    const llvm::StringRef path = place.rsplit(':').first.rsplit(':').first;
    for (const auto &[number, file] : files) {
      const llvm::StringRef end = llvm::StringRef(file).take_back(path.size());
      if (std::ranges::equal(path, end, [](char a, char b) {
            return a == b || (a == '?' && !llvm::isASCII(b));
          })) {
        return (end + place.substr(path.size())).str();
      }
    }
    return place.str();
  }

  std::map<uint64_t, std::string> files;
  std::map<position, position> inlined_at;
  position innermost = {};
  uint32_t directive_line = 0;
};

} // namespace

std::string instruction_at(std::string_view ptx, uint32_t line) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line_of(ptx, line).split("//").first, words);
  return llvm::join(words, " ");
}

std::vector<std::string> source_of(std::string_view ptx, uint32_t line) {
  line_table table(ptx, line);
  std::vector<std::string> places;
  if (table.directive_line == 0) {
    return places;
  }
  for (position at = table.innermost;;) {
    // Line zero marks code that belongs to no one line.
    if (const auto [file, number, column] = at; number != 0) {
      places.push_back(fmt::format("{}:{}:{}", shortened(table.files[file]), number, column));
    }
    const auto outer = table.inlined_at.extract(at);
    if (outer.empty()) {
      break;
    }
    at = outer.mapped();
  }
  // LLVM tells of inlining only in a comment: `// a.h:1:2 @[ b.cu:3:4 @[ b.cu:5:6 ] ]`.
  llvm::StringRef rest = line_of(ptx, table.directive_line).split(" @[ ").second.rtrim(" ]\r");
  while (table.inlined_at.empty() && !rest.empty()) {
    const auto [place, outer] = rest.split(" @[ ");
    places.push_back(shortened(table.respell(place)));
    rest = outer;
  }
  return places;
}

} // namespace ptxrt::cpu::check
