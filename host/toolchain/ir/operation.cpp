#include "toolchain/ir/operation.hpp"

#include "strings.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

std::optional<value_type> read_type(std::string_view text) {
  uint32_t lanes = 0;
  if (consume(text, "<")) {
    lanes = consume_number(text);
    if (!consume(text, " x ")) {
      return std::nullopt;
    }
    text.remove_suffix(text.ends_with('>') ? 1 : 0);
  }
  const bool is_known = text == "half" || text == "bfloat" || text == "float" || text == "double" ||
                        (text.starts_with('i') && to_number<uint32_t>(text.substr(1)));
  return is_known ? std::optional(value_type{std::string(text), lanes}) : std::nullopt;
}

bool add_type(std::vector<value_type> &types, std::string_view text) {
  const std::optional<value_type> type = read_type(text);
  if (type) {
    types.push_back(*type);
  }
  return type.has_value();
}

void consume_flags(std::string_view &text, instruction &read) {
  static const std::set<std::string_view> flags = {"afn",  "arcp", "contract", "exact", "fast",
                                                   "ninf", "nnan", "nneg",     "nsz",   "reassoc"};
  for (std::string_view rest = text; flags.contains(consume_word(rest)); text = rest) {
    read.is_approximate |= text.starts_with("afn ") || text.starts_with("fast ");
  }
}

/// An argument without its type and its attributes.
std::string_view value_of_argument(std::string_view text) {
  consume_word(text);
  for (;;) {
    std::string_view rest = text;
    const std::string_view word = consume_word(rest);
    // A constant expression is an opcode, perhaps with flags, and then parentheses.
    const bool is_attribute = word == "noundef" || word == "signext" || word == "zeroext" ||
                              word.starts_with("range(") || word.starts_with("nofpclass(");
    if (!is_attribute) {
      return text;
    }
    text = rest;
  }
}

bool read_metadata_argument(std::string_view text, operation &does) {
  static const std::map<std::string_view, std::string_view> modes = {{"round.dynamic", "rn"},
                                                                     {"round.tonearest", "rn"},
                                                                     {"round.downward", "rm"},
                                                                     {"round.upward", "rp"},
                                                                     {"round.towardzero", "rz"}};
  const std::string_view word = unquoted(after(text, "!"));
  if (const auto mode = modes.find(word); mode != modes.end()) {
    does.rounding = mode->second;
    return true;
  }
  if (does.name == "fcmp" || does.name == "fcmps") {
    does.name = fmt::format("fcmp.{}", word);
    return true;
  }
  // The device has no exception flags or traps.
  return word.starts_with("fpexcept.");
}

/// The name of an intrinsic without the types at its end.
std::string_view without_types(std::string_view name) {
  for (size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
    std::string_view part = name.substr(dot + 1);
    if (consume(part, "v")) {
      consume_number(part);
    }
    if (!(consume(part, "i") || consume(part, "f") || consume(part, "bf")) ||
        !to_number<uint32_t>(part)) {
      break;
    }
    name = name.substr(0, dot);
  }
  return name;
}

bool read_call(std::string_view text, instruction &read) {
  const size_t at = find_outside(text, "@");
  std::string_view callee = text.substr(at);
  if (!consume(callee, "@llvm.")) {
    return false;
  }
  std::string_view result;
  for (std::string_view before = text.substr(0, at); !before.empty();) {
    result = consume_word(before);
  }
  if (consume(result, "{ ")) {
    result = result.substr(0, result.rfind(" }"));
  }
  std::string_view name = without_types(callee.substr(0, callee.find('(')));
  std::vector<std::string_view> arguments = split_operands(in_parentheses(callee));
  // The lanes that a mask or a length turns off are poison, so they may as well be computed.
  if (arguments.size() > 2 && consume(name, "vp.")) {
    arguments.resize(arguments.size() - 2);
    read.is_variant = true;
  }
  read.is_variant |= consume(name, "experimental.constrained.") || name == "fptrunc.round";
  read.does.name = name == "fptrunc.round" ? "fptrunc" : name;

  const auto read_result = [&](std::string_view type) { return add_type(read.does.results, type); };
  const auto read_argument = [&](std::string_view argument) {
    if (argument.starts_with("metadata ")) {
      return read_metadata_argument(argument, read.does);
    }
    read.operands.push_back(value_of_argument(argument));
    return add_type(read.does.parameters, consume_word(argument));
  };
  return std::ranges::all_of(split_operands(result), read_result) &&
         std::ranges::all_of(arguments, read_argument) && !read.does.results.empty() &&
         !read.operands.empty();
}

bool read_opcode(std::string_view opcode, std::string_view text, instruction &read) {
  read.does.name = opcode;
  if (opcode == "fcmp") {
    read.does.name.append(".").append(consume_word(text));
  }
  const std::string_view type = consume_word(text);
  read.operands = split_operands(text);
  std::erase_if(read.operands, [](std::string_view each) { return each.starts_with('!'); });
  if (read.operands.empty() || !add_type(read.does.parameters, type)) {
    return false;
  }
  read.does.parameters.resize(read.operands.size(), read.does.parameters[0]);
  if (opcode == "fcmp") {
    read.does.results = {{"i1", read.does.parameters[0].lanes}};
    return true;
  }
  const size_t to = read.operands.size() == 1 && opcode != "fneg" ? read.operands[0].rfind(" to ")
                                                                  : std::string_view::npos;
  const std::string_view result =
      to == std::string_view::npos ? type : read.operands[0].substr(to + 4);
  read.operands[0] = read.operands[0].substr(0, to);
  return add_type(read.does.results, result);
}

} // namespace

uint32_t value_type::bits() const {
  if (is_integer()) {
    return *to_number<uint32_t>(std::string_view(element).substr(1));
  }
  return is_narrow() ? 16 : element == "float" ? 32 : 64;
}

std::string value_type::text() const {
  return lanes == 0 ? element : fmt::format("<{} x {}>", lanes, element);
}

std::string value_type::mangled() const {
  return fmt::format("{}{}{}", lanes == 0 ? "" : fmt::format("v{}", lanes),
                     is_integer()          ? "i"
                     : element == "bfloat" ? "bf"
                                           : "f",
                     bits());
}

std::string operation::result_text() const {
  const std::string types = join(results, ", ", &value_type::text);
  return results.size() == 1 ? types : "{ " + types + " }";
}

bool operation::has_type(const std::function<bool(const value_type &)> &is_wanted) const {
  return std::ranges::any_of(results, is_wanted) || std::ranges::any_of(parameters, is_wanted);
}

std::optional<instruction> read_instruction(std::string_view line) {
  static const std::set<std::string_view> opcodes = {
      "fadd", "fcmp", "fdiv", "fmul", "fneg",   "fpext", "fptosi", "fptoui", "fptrunc",
      "frem", "fsub", "sdiv", "srem", "sitofp", "udiv",  "uitofp", "urem"};
  std::string_view rest = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  if (!consume_word(rest).starts_with('%') || !consume(rest, "= ")) {
    return std::nullopt;
  }
  instruction read = {.assignment = line.substr(0, line.size() - rest.size())};
  std::string_view opcode = consume_word(rest);
  if (opcode.ends_with("tail")) {
    opcode = consume_word(rest);
  }
  if (opcode == "call" ? rest.find("@llvm.") == std::string_view::npos
                       : !opcodes.contains(opcode)) {
    return std::nullopt;
  }
  consume_flags(rest, read);
  if (const size_t at = rest.rfind("!dbg !"); at != std::string_view::npos) {
    read.location = rest.substr(at, rest.find(',', at) - at);
  }
  const bool is_read = opcode == "call" ? read_call(rest, read) : read_opcode(opcode, rest, read);
  return is_read ? std::optional(std::move(read)) : std::nullopt;
}

} // namespace ptxrt::toolchain::ir
