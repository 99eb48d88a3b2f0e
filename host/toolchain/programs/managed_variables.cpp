#include "toolchain/programs/managed_variables.hpp"

#include "toolchain/support/error.hpp"
#include "toolchain/support/symbols.hpp"

#include <algorithm>
#include <set>

namespace ptxrt::toolchain {
namespace {

constexpr size_t nowhere = std::string_view::npos;

constexpr std::string_view managed_runtime = R"(
declare void @__cudaRegisterManagedVar(ptr, ptr, ptr, ptr, i32, i64, i32, i32)
declare i8 @__cudaInitModule(ptr)
define internal ptr @ptxrt.managed_address(ptr %pointer) nounwind {
  %known = load atomic ptr, ptr %pointer acquire, align 8
  %is_null = icmp eq ptr %known, null
  br i1 %is_null, label %load_module, label %done
load_module:
  %module = load ptr, ptr @__cuda_gpubin_handle
  call i8 @__cudaInitModule(ptr %module)
  br label %done
done:
  %address = load atomic ptr, ptr %pointer acquire, align 8
  ret ptr %address
}
)";

std::vector<std::string> ir_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

/// The place of `symbol`, such as @x, as a whole name outside strings.
size_t find_operand(std::string_view line, std::string_view symbol) {
  for (size_t at = line.find(symbol); at != nowhere; at = line.find(symbol, at + 1)) {
    const size_t end = at + symbol.size();
    if ((end == line.size() || std::string_view(", )]").find(line[end]) != nowhere) &&
        std::ranges::count(line.substr(0, at), '"') % 2 == 0) {
      return at;
    }
  }
  return nowhere;
}

/// The bracket that is still open at `at`.
size_t open_bracket(std::string_view line, size_t at) {
  for (int depth = 0; at-- != 0;) {
    depth += line[at] == ')' ? 1 : 0;
    if (line[at] == '(' && depth-- == 0) {
      return at;
    }
  }
  return nowhere;
}

size_t closing_bracket(std::string_view line, size_t open) {
  for (int depth = 0;; ++open) {
    depth += line.at(open) == '(' ? 1 : 0;
    if (line[open] == ')' && --depth == 0) {
      return open;
    }
  }
}

/// If the bracket belongs to a constant expression, the place of its opcode.
size_t expression_start(std::string_view line, size_t open) {
  static const std::set<std::string_view> flags = {"inbounds", "nuw", "nsw", "nusw"};
  static const std::set<std::string_view> opcodes = {
      "getelementptr", "ptrtoint", "inttoptr", "trunc", "add", "sub", "xor"};
  for (size_t start = open; start != nowhere && start > 1 && line[start - 1] == ' ';) {
    const size_t end = start - 1;
    start = line.find_last_of(" (", end - 1) + 1;
    const std::string_view word = line.substr(start, end - start);
    if (!flags.contains(word)) {
      return opcodes.contains(word) ? start : nowhere;
    }
  }
  return nowhere;
}

/// The instruction that computes a constant expression.
std::string instruction_for(std::string_view opcode, std::string operands) {
  // Arithmetic repeats its type only as an expression, as in `sub (i64 A, i64 B)`.
  if (opcode.starts_with("add") || opcode.starts_with("sub") || opcode.starts_with("xor")) {
    size_t comma = operands.find(',');
    while (open_bracket(operands, comma) != nowhere) {
      comma = operands.find(',', comma + 1);
    }
    operands.erase(comma + 1, operands.find(' ') + 1);
  }
  return std::string(opcode) + operands;
}

/// The instructions to put at the start of one function. There they
/// come before every use, a phi's too.
class hoisted_values {
public:
  explicit hoisted_values(const std::vector<std::string> &variables) : variables_(variables) {}

  /// Replaces each use of `variable` in `line`, with the constant expressions around it.
  void redirect(std::string &line, const std::string &variable) {
    const std::string symbol = "@" + variable;
    for (size_t at = find_operand(line, symbol); at != nowhere; at = find_operand(line, symbol)) {
      // The outermost expression moves whole, since an expression cannot hold an instruction.
      size_t end = at + symbol.size();
      for (size_t open = open_bracket(line, at); expression_start(line, open) != nowhere;
           open = open_bracket(line, at)) {
        at = expression_start(line, open);
        end = closing_bracket(line, open) + 1;
      }
      line.replace(at, end - at, value_of(line.substr(at, end - at)));
    }
  }

  const std::string &text() const { return text_; }

private:
  std::string value_of(const std::string &constant) {
    std::string instruction;
    if (const size_t open = constant.find('('); open == nowhere) {
      instruction = fmt::format("call ptr @ptxrt.managed_address(ptr {}.pointer)", constant);
    } else {
      std::string operands = constant.substr(open + 1, constant.size() - open - 2);
      for (const std::string &variable : variables_) {
        redirect(operands, variable);
      }
      instruction = instruction_for(constant.substr(0, open), operands);
    }
    const std::string name = fmt::format("%ptxrt.managed.{}", count_++);
    text_ += fmt::format("\n  {} = {}", name, instruction);
    return name;
  }

  const std::vector<std::string> &variables_;
  std::string text_;
  size_t count_ = 0;
};

bool is_registration(std::string_view line) { return line.find(" @__cudaRegisterVar(") != nowhere; }

void check_initializer(const std::string &line, const std::vector<std::string> &variables) {
  for (const std::string &variable : variables) {
    if (!line.starts_with("@llvm.") &&
        find_operand(std::string_view(line).substr(1), "@" + variable) != nowhere) {
      throw error(
          "the address of __managed__ variable '{}' is known only at run time, so it cannot "
          "be in a constant initialiser; assign it in a statement",
          symbols.full_name(variable));
    }
  }
}

void register_pointer(std::string &line, const std::string &variable) {
  if (const size_t at = find_operand(line, "@" + variable); at != nowhere) {
    line.insert(at + 1 + variable.size(), ".pointer");
    line.insert(line.find("Var("), "Managed");
  }
}

} // namespace

managed_host_code redirect_managed_variables(std::string_view ir) {
  std::vector<std::string> lines = ir_lines(ir);
  std::vector<std::string> variables;
  const std::string mark = fmt::format(", section \"{}\"", managed_section);
  for (const std::string &line : lines) {
    if (line.starts_with('@') && line.find(mark) != nowhere) {
      variables.push_back(line.substr(1, line.find(' ') - 1));
    }
  }

  // One that no host code uses stays a device variable, which the optimiser may have removed.
  std::set<std::string> used;
  std::optional<hoisted_values> hoisted;
  std::string *definition = nullptr;
  for (std::string &line : lines) {
    if (line.starts_with('@')) {
      check_initializer(line, variables);
    } else if (line.starts_with("define ")) {
      definition = &line;
      hoisted.emplace(variables);
    } else if (hoisted && line == "}") {
      definition->append(hoisted->text());
      hoisted.reset();
    } else if (hoisted && !is_registration(line)) {
      const std::string before = line;
      for (const std::string &variable : variables) {
        if (find_operand(before, "@" + variable) != nowhere) {
          used.insert(variable);
          hoisted->redirect(line, variable);
        }
      }
    }
  }

  managed_host_code result = {.variables = {used.begin(), used.end()}};
  for (std::string &line : lines) {
    for (const std::string &variable : is_registration(line) ? used : std::set<std::string>()) {
      register_pointer(line, variable);
    }
    // clang declares it with HIP's parameters.
    if (!line.starts_with("declare ") || line.find("@__cudaRegisterManagedVar(") == nowhere) {
      result.ir.append(line).push_back('\n');
    }
  }
  for (const std::string &variable : used) {
    result.ir += fmt::format("@{}.pointer = internal global ptr null, align 8\n", variable);
  }
  result.ir += managed_runtime;
  return result;
}

std::string with_fat_binary(std::string_view ir, std::string_view bytes) {
  const size_t end = ir.find("\", section \".nv_fatbin\"");
  const size_t start = ir.find(" [", ir.rfind('\n', end));
  std::string text = fmt::format("{} [{} x i8] c\"", ir.substr(0, start), bytes.size());
  for (const unsigned char byte : bytes) {
    text += fmt::format("\\{:02X}", byte);
  }
  return text.append(ir.substr(end));
}

} // namespace ptxrt::toolchain
