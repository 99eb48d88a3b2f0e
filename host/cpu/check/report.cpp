#include "cpu/check/report.hpp"

#include "cpu/check/source_lines.hpp"
#include "cpu/exec/faults.hpp"
#include "ptx/helper_kernels.hpp"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <utility>

namespace ptxrt::cpu::check {
namespace {

constexpr size_t max_calls_shown = 8;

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

} // namespace

std::string name_of(const kernel &code) {
  return code.source->name == ptx::main_kernel ? "main" : demangled_name(code.source->name);
}

std::string subject_of(const kernel &code) {
  const std::string_view symbol = code.source->name;
  return symbol == ptx::main_kernel      ? "main"
         : symbol == ptx::startup_kernel ? "a constructor or destructor"
                                         : fmt::format("kernel '{}'", demangled_name(symbol));
}

std::string describe_shared(const launch &work, uint64_t offset) {
  const shared_layout &layout = work.code().shared;
  const uint32_t dynamic = work.common_state().dynamic_shared_size;
  const shared_layout::variable *nearest = nullptr;
  for (const shared_layout::variable &each : layout.statics) {
    if (nearest == nullptr || offset + shared_layout::redzone / 2 >= each.offset) {
      nearest = &each;
    }
  }
  const auto from = [&](uint32_t start) { return static_cast<int32_t>(offset - start); };
  if (nearest == nullptr ||
      (dynamic != 0 && from(layout.dynamic_offset - shared_layout::redzone / 2) >= 0) ||
      from(layout.dynamic_offset) == 0) {
    return fmt::format("at offset {} of {} bytes of dynamic shared memory",
                       from(layout.dynamic_offset), dynamic);
  }
  return fmt::format("at offset {} of the {}-byte shared variable '{}'", from(nearest->offset),
                     nearest->size, demangled_name(nearest->name));
}

std::vector<uint32_t> call_stack(const fiber &thread, uint32_t line) {
  std::vector<uint32_t> lines(thread.call_lines, thread.call_lines + thread.call_depth);
  // A system call has no lines of its own.
  if (lines.empty() || lines.back() != line) {
    lines.push_back(line);
  }
  return {lines.rbegin(), lines.rend()};
}

std::string describe_stack(const kernel &code, std::string_view who,
                           std::span<const uint32_t> lines) {
  const std::string_view ptx = code.owner->outline().source();
  std::string text;
  for (size_t depth = 0; depth < lines.size(); ++depth) {
    if (depth > max_calls_shown && depth + 1 != lines.size()) {
      text += depth == max_calls_shown + 1 ? "    ...\n" : "";
      continue;
    }
    text += depth == 0 ? fmt::format("  {}, PTX line {}: {}\n", who, lines[0],
                                     instruction_at(ptx, lines[0]))
                       : fmt::format("    called from PTX line {}\n", lines[depth]);
    const char *relation = "at";
    for (const std::string &place : source_of(ptx, lines[depth])) {
      text += fmt::format("    {} {}\n", std::exchange(relation, "inlined at"), place);
    }
  }
  return text;
}

std::string describe_stack(const fiber &thread, uint32_t line) {
  return describe_stack(thread.owner->launch().code(),
                        describe_thread(thread.block->block_idx, thread.thread_idx),
                        call_stack(thread, line));
}

} // namespace ptxrt::cpu::check
