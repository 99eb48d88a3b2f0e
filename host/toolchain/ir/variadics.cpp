#include "toolchain/ir/variadics.hpp"

#include "strings.hpp"

#include <fmt/core.h>
#include <set>

namespace ptxrt::toolchain::ir {
namespace {

struct call_argument {
  std::string type;
  std::string attributes;  ///< Those that change how it is passed.
  std::string copied_type; ///< Of a `byval` pointer.
};

call_argument read_call_argument(std::string_view text) {
  call_argument read = {.type = std::string(consume_word(text))};
  while (!text.empty()) {
    const std::string_view word = consume_word(text);
    if (word.starts_with("addrspace(")) {
      read.type.append(" ").append(word);
    } else if (word.starts_with("byval(") || word.starts_with("sret(") || word == "signext" ||
               word == "zeroext") {
      read.attributes.append(" ").append(word);
      read.copied_type = word.starts_with("byval(") ? in_parentheses(word) : "";
    }
  }
  return read;
}

/// Defines a function that takes the callee and all the arguments, and makes the expanded call.
/// Inlining it puts the struct into the caller's entry block.
std::string define_packer(module &code, std::string_view result, size_t fixed_count,
                          const std::vector<std::string_view> &arguments) {
  std::string parameters = "ptr %callee";
  std::string passed;
  std::vector<std::string> fields;
  std::string stores;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const call_argument each = read_call_argument(arguments[index]);
    const std::string parameter = fmt::format("{}{} %a{}", each.type, each.attributes, index);
    parameters += ", " + parameter;
    if (index < fixed_count) {
      passed += parameter + ", ";
      continue;
    }
    const bool is_copied = !each.copied_type.empty();
    const std::string &type = fields.emplace_back(is_copied ? each.copied_type : each.type);
    if (is_copied) {
      stores += fmt::format("  %v{0} = load {1}, {2} %a{0}\n", index, type, each.type);
    }
    stores +=
        fmt::format("  %p{0} = getelementptr {{ {1} }}, ptr %packed, i32 0, i32 {2}\n"
                    "  store {3} %{4}{0}, ptr %p{0}\n",
                    index, join(fields, ", "), fields.size() - 1, type, is_copied ? 'v' : 'a');
  }
  std::string name = fmt::format("ptxrt.variadic.{}", code.entities().size());
  const bool is_void = result == "void";
  code.append(fmt::format("\ndefine internal {0} @{1}({2}) alwaysinline convergent {{\n"
                          "  %packed = alloca {{ {3} }}, align 16\n{4}"
                          "  {5}call {0} %callee({6}ptr %packed)\n  ret {0}{7}\n}}\n",
                          result, name, parameters, join(fields, ", "), stores,
                          is_void ? "" : "%result = ", passed, is_void ? "" : " %result"));
  return name;
}

/// A variadic call is printed as `call RESULT (FIXED, ...) CALLEE(ARGUMENTS)`.
void expand_call(std::string &line, module &code, const std::set<std::string> &expanded) {
  std::string result;
  std::string_view rest = line;
  std::string_view word;
  while (!rest.empty() && !(word = consume_word(rest)).ends_with("...)")) {
    result = word.starts_with("addrspace(") ? fmt::format("ptr {}", word) : word;
  }
  const size_t open = find_outside(rest, "(");
  const std::string_view callee = rest.substr(0, open);
  const bool is_expanded =
      callee.starts_with('%') ||
      (callee.starts_with('@') && expanded.contains(std::string(callee.substr(1))));
  if (!word.starts_with('(') || open == rest.size() || !is_expanded) {
    return;
  }
  const std::vector<std::string_view> arguments = split_operands(in_parentheses(rest));
  const size_t fixed_count = split_operands(in_parentheses(word)).size() - 1;
  line =
      fmt::format("{}@{}(ptr {}{}{}", line.substr(0, line.size() - rest.size() - word.size() - 1),
                  define_packer(code, result, fixed_count, arguments), callee,
                  arguments.empty() ? "" : ", ", rest.substr(open + 1));
}

void expand_va_start(std::string &line) {
  const std::string_view call = after(line, "call void @llvm.va_start");
  if (!call.empty()) {
    const std::string_view list = in_parentheses(call);
    line =
        fmt::format("  store ptr %ptxrt.arguments, ptr {}", list.substr(list.find_first_of("%@")));
  }
}

/// The back end would read the argument through a local address, and this one is generic.
void expand_va_arg(std::string &line, module &code) {
  const std::string_view rest = after(line, " = va_arg ");
  const std::vector<std::string_view> operands = split_operands(rest);
  if (operands.size() < 2) {
    return;
  }
  const std::string name = fmt::format("ptxrt.va_arg.{}", code.entities().size());
  code.append(fmt::format(R"(
define internal {0} @{1}(ptr %list) alwaysinline {{
  %next = load ptr, ptr %list
  %address = ptrtoint ptr %next to i64
  %negated = sub i64 0, %address
  %padding = urem i64 %negated, ptrtoint (ptr getelementptr ({{ i8, {0} }}, ptr null, i32 0, i32 1) to i64)
  %place = getelementptr i8, ptr %next, i64 %padding
  %value = load {0}, ptr %place
  %after = getelementptr {0}, ptr %place, i32 1
  store ptr %after, ptr %list
  ret {0} %value
}}
)",
                          operands[1], name));
  line = fmt::format("{}= call {} @{}({})", line.substr(0, find_outside(line, "=")), operands[1],
                     name, operands[0]);
}

} // namespace

void expand_variadics(module &code) {
  static const std::set<std::string_view> in_library = {"printf",   "fprintf",  "sprintf",
                                                        "snprintf", "asprintf", "sscanf"};
  std::set<std::string> expanded;
  replacement_map new_names;
  for (entity &each : code.entities()) {
    const std::string_view parameters =
        each.is == entity::kind::function
            ? in_parentheses(std::string_view(each.head).substr(each.head.find('@')))
            : "";
    if (!parameters.ends_with("...") ||
        (each.is_declaration() && !in_library.contains(each.name))) {
      continue;
    }
    each.head.replace(parameters.end() - each.head.data() - 3, 3, "ptr %ptxrt.arguments");
    expanded.insert(each.name);
    if (each.is_declaration()) {
      new_names[each.name] = "@v" + each.name;
      if (code.find("v" + each.name) != nullptr) {
        code.remove(each);
      }
    }
  }
  for (size_t index = 0, count = code.entities().size(); index < count; ++index) {
    for (std::string &line : code.entities()[index].body) {
      if (line.find("...) ") != std::string::npos) {
        expand_call(line, code, expanded);
      }
      expand_va_start(line);
      expand_va_arg(line, code);
    }
  }
  code.replace(new_names);
}

} // namespace ptxrt::toolchain::ir
