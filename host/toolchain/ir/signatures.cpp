#include "toolchain/ir/signatures.hpp"

#include "strings.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

/// A function's head or a call, which read `BEFORE RESULT [(FIXED, ...)] CALLEE(OPERANDS)AFTER`.
struct signature_line {
  std::string before;
  std::string result;
  std::vector<std::string> variadic_type; ///< Ends in "...". Only a variadic call has one.
  std::string callee;
  std::vector<std::string> operands;
  std::string after;

  std::string text() const {
    return fmt::format("{}{} {}{}({}){}", before, result,
                       variadic_type.empty() ? "" : "(" + join(variadic_type, ", ") + ") ", callee,
                       join(operands, ", "), after);
  }
};

std::vector<std::string> operands_in(std::string_view word) {
  const std::vector<std::string_view> operands = split_operands(in_parentheses(word));
  return {operands.begin(), operands.end()};
}

/// Null for any other line, and for intrinsics and inline assembly.
std::optional<signature_line> read_signature(std::string_view line) {
  signature_line read;
  std::string_view result;
  for (std::string_view rest = line; line.find('(') != std::string::npos && !rest.empty();) {
    const std::string_view word = consume_word(rest);
    if (word.starts_with(';') || word.starts_with("@llvm.")) {
      break;
    }
    if (word.starts_with('(')) {
      read.variadic_type = operands_in(word);
    } else if (word.find_first_of("@%") != 0 || find_outside(word, "(") == word.size()) {
      result = word;
    } else if (!result.empty()) {
      const std::string_view operands = in_parentheses(word);
      read.before = line.substr(0, result.begin() - line.begin());
      read.result = result;
      read.callee = word.substr(0, find_outside(word, "("));
      read.operands = operands_in(word);
      read.after = line.substr(std::min<size_t>(operands.end() + 1 - line.begin(), line.size()));
      return read;
    }
  }
  return std::nullopt;
}

std::string_view type_of_operand(std::string_view operand) { return consume_word(operand); }

class empty_value_lowering {
public:
  explicit empty_value_lowering(const module &code) {
    for (const entity &each : code.entities()) {
      std::string_view rest = each.head;
      if (rest.starts_with('%')) {
        const std::string_view name = consume_word(rest);
        consume(rest, "= type ");
        struct_bodies_[name] = rest;
      }
    }
  }

  void lower(entity &function) const {
    std::set<std::string, std::less<>> empty_values;
    // A kernel's parameters are the host's to pass.
    if (!function.has_keyword("ptx_kernel")) {
      lower_signature(function.head, true, empty_values);
    }
    for (std::string &line : function.body) {
      std::string_view rest = line;
      if (!consume(rest, "  ret ")) {
        lower_signature(line, false, empty_values);
      } else if (is_empty(consume_word(rest))) {
        line = fmt::format("  ret i8 0{}", rest.substr(find_outside(rest, ",")));
      }
    }
    for (std::string &line : function.body) {
      if (!empty_values.empty()) {
        line = with_constants(line, empty_values);
      }
    }
  }

private:
  bool is_empty(std::string_view type) const {
    if (const auto found = struct_bodies_.find(type); found != struct_bodies_.end()) {
      type = found->second;
    }
    if (consume(type, "[")) {
      return consume_number(type) == 0 || is_empty(type.substr(3, type.size() - 4));
    }
    if (!consume(type, "{") && !consume(type, "<{")) {
      return false;
    }
    consume(type, " ");
    return std::ranges::all_of(split_operands(type.substr(0, find_outside(type, "}"))),
                               [&](std::string_view each) { return is_empty(consume_word(each)); });
  }

  /// Adds the names of the parameters or the result that the line now defines as an `i8`.
  void lower_signature(std::string &line, bool is_head,
                       std::set<std::string, std::less<>> &names) const {
    std::optional<signature_line> read = read_signature(line);
    if (!read) {
      return;
    }
    if (is_empty(read->result)) {
      read->result = "i8";
      if (line.starts_with("  %")) {
        names.emplace(type_of_operand(std::string_view(line).substr(2)));
      }
    }
    // Variadic arguments are packed into memory, where an empty one does no harm.
    const size_t fixed_count =
        read->variadic_type.empty() ? read->operands.size() : read->variadic_type.size() - 1;
    for (size_t index = 0; index < fixed_count; ++index) {
      std::string &operand = read->operands.at(index);
      if (is_empty(type_of_operand(operand))) {
        const std::string name =
            line.starts_with("define ") ? operand.substr(operand.rfind(" %") + 1) : "";
        names.insert(name);
        operand = "i8 " + (is_head ? name : "0");
        if (!read->variadic_type.empty()) {
          read->variadic_type[index] = "i8";
        }
      } else if (const std::string_view copied = ir::after(operand, " byval(");
                 is_empty(copied.substr(0, find_outside(copied, ")")))) {
        operand = without_keyword(operand, "byval");
      }
    }
    line = read->text();
  }

  /// Replaces the uses of these values, but not the name that the line defines.
  static std::string with_constants(std::string_view line,
                                    const std::set<std::string, std::less<>> &names) {
    std::string result(line.substr(0, 3));
    for (line.remove_prefix(result.size()); !line.empty();) {
      const bool is_quoted = line.starts_with('"') || line.starts_with("%\"");
      const size_t end = is_quoted ? std::min(line.find('"', line.find('"') + 1), line.size()) + 1
                         : line.starts_with('%') ? line.find_first_of(" ,)]}")
                                                 : 1;
      const std::string_view word = line.substr(0, end);
      result += names.contains(word) ? "zeroinitializer" : word;
      line.remove_prefix(word.size());
    }
    return result;
  }

  std::map<std::string_view, std::string_view> struct_bodies_;
};

/// The functions that hand-written declarations get wrong: the result's type, then the parameters'.
const std::map<std::string_view, std::vector<std::string_view>> &library_types() {
  static const std::map<std::string_view, std::vector<std::string_view>> types = {
      {"@calloc", {"ptr", "i64", "i64"}},
      {"@malloc", {"ptr", "i64"}},
      {"@memchr", {"ptr", "ptr", "i32", "i64"}},
      {"@memcmp", {"i32", "ptr", "ptr", "i64"}},
      {"@memcpy", {"ptr", "ptr", "ptr", "i64"}},
      {"@memmove", {"ptr", "ptr", "ptr", "i64"}},
      {"@memset", {"ptr", "ptr", "i32", "i64"}},
      {"@putchar", {"i32", "i32"}},
      {"@puts", {"i32", "ptr"}},
      {"@realloc", {"ptr", "ptr", "i64"}},
      {"@strcat", {"ptr", "ptr", "ptr"}},
      {"@strcpy", {"ptr", "ptr", "ptr"}},
      {"@strcspn", {"i64", "ptr", "ptr"}},
      {"@strlen", {"i64", "ptr"}},
      {"@strncat", {"ptr", "ptr", "ptr", "i64"}},
      {"@strncmp", {"i32", "ptr", "ptr", "i64"}},
      {"@strncpy", {"ptr", "ptr", "ptr", "i64"}},
      {"@strspn", {"i64", "ptr", "ptr"}}};
  return types;
}

/// The instruction that makes one type of the other. Empty if there is none.
std::string_view cast_between(std::string_view from, std::string_view to) {
  if (from == to) {
    return "bitcast";
  }
  if (!consume(from, "i") || !consume(to, "i")) {
    return "";
  }
  return consume_number(from) < consume_number(to) ? "zext" : "trunc";
}

/// Defines a function of the call's types that calls the library. Empty if none is of use.
std::string define_adapter(module &code, const signature_line &call,
                           const std::vector<std::string_view> &real) {
  std::vector<std::string_view> given = {call.result};
  std::ranges::transform(call.operands, std::back_inserter(given), type_of_operand);
  if (given == real || given.size() != real.size()) {
    return "";
  }
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::string body;
  for (size_t index = 1; index < real.size(); ++index) {
    const std::string_view cast = cast_between(given[index], real[index]);
    if (cast.empty() || call.operands[index - 1].starts_with("ptr addrspace")) {
      return "";
    }
    parameters.push_back(fmt::format("{} %a{}", given[index], index));
    arguments.push_back(fmt::format("{} %b{}", real[index], index));
    body += fmt::format("  %b{} = {} {} to {}\n", index, cast, parameters.back(), real[index]);
  }
  body += fmt::format("  %real = call {} {}({})\n", real[0], call.callee, join(arguments, ", "));
  if (call.result == "void") {
    body += "  ret void\n";
  } else if (const std::string_view cast = cast_between(real[0], call.result); !cast.empty()) {
    body += fmt::format("  %result = {0} {1} %real to {2}\n  ret {2} %result\n", cast, real[0],
                        call.result);
  } else {
    return "";
  }
  std::string name = fmt::format("@ptxrt.adapter.{}", code.entities().size());
  code.append(fmt::format("\ndefine internal {} {}({}) alwaysinline convergent {{\n{}}}\n",
                          call.result, name, join(parameters, ", "), body));
  return name;
}

void adapt_call(std::string &line, module &code) {
  std::optional<signature_line> call = read_signature(line);
  if (!call) {
    return;
  }
  const auto real = library_types().find(call->callee);
  const entity *const callee = code.find(call->callee.substr(1));
  if (real == library_types().end() || callee == nullptr || !callee->is_declaration()) {
    return;
  }
  call->callee = define_adapter(code, *call, real->second);
  if (!call->callee.empty()) {
    call->variadic_type.clear();
    line = call->text();
  }
}

} // namespace

void lower_empty_values(module &code) {
  const empty_value_lowering lowering(code);
  for (entity &each : code.entities()) {
    if (each.is == entity::kind::function) {
      lowering.lower(each);
    }
  }
}

void adapt_library_calls(module &code) {
  for (size_t index = 0, count = code.entities().size(); index < count; ++index) {
    for (std::string &line : code.entities()[index].body) {
      adapt_call(line, code);
    }
  }
}

} // namespace ptxrt::toolchain::ir
