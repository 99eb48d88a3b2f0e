#include "loader/program/program.hpp"

#include "loader/support/error.hpp"
#include "ptx/helper_kernels.hpp"

#include <algorithm>
#include <map>
#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {
namespace {

ptx::outline read_outline(const std::string &name, std::string text) {
  // NVIDIA's JIT refuses a byte-order mark, and any other byte past ASCII even in a comment.
  if (text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }
  std::ranges::replace_if(
      text, [](char letter) { return static_cast<uint8_t>(letter) > 127; }, '?');
  // Tools that hand PTX out as a C string often save its terminator.
  text.erase(text.find_last_not_of('\0') + 1);
  if (text.find('\0') != std::string::npos) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot load {}: it has a zero byte, so it is not PTX text in ASCII or UTF-8",
                name);
  }
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    text[at] = text[at + 1] == '\n' ? ' ' : '\n';
  }
  try {
    return ptx::outline(std::move(text));
  } catch (const ptx::error &problem) {
    throw error(PTXRT_ERROR_MODULE, "cannot load {}: PTX {}", name, problem.what());
  }
}

} // namespace

program::program(std::string name, std::string ptx)
    : name_(std::move(name)), outline_(read_outline(name_, std::move(ptx))) {}

program program::with_text(std::string ptx) const {
  program rewritten(name_, std::move(ptx));
  rewritten.is_bound_ = is_bound_;
  return rewritten;
}

std::vector<const ptx::function *> program::user_kernels() const {
  std::vector<const ptx::function *> kernels = outline_.kernels();
  std::erase_if(kernels, [](const ptx::function *each) {
    return each->name == ptx::startup_kernel || each->name == ptx::main_kernel ||
           each->name == ptx::llvm_init_kernel || each->name == ptx::llvm_fini_kernel;
  });
  return kernels;
}

bool program::has_main() const { return outline_.find_function(ptx::main_kernel) != nullptr; }

bool program::is_linked_with_ptxrt() const {
  return outline_.find_variable(abi::state_symbol) != nullptr;
}

runtime_use program::use_by(const std::vector<const ptx::function *> &kernels) const {
  runtime_use use;
  for (const std::string_view name : outline_.reachable_from(kernels)) {
    const ptx::function *callee = outline_.find_function(name);
    if (callee == nullptr) {
      // An inline writer mentions a variable with such a name.
      use.ring |= name.starts_with(abi::ring_symbol_prefix);
      use.assertion |= name.starts_with("ptxrt_ring_site_assert");
      continue;
    }
    if (callee->body) {
      use.ring |= name.starts_with(abi::ring_symbol_prefix);
      use.heap |= name.starts_with(abi::heap_symbol_prefix);
      use.assertion |=
          name.starts_with("ptxrt_assert_fail") || name.starts_with("ptxrt_ring_site_assert");
    } else if (name == "vprintf") {
      use.driver_printf = true;
    } else if (name == "malloc" || name == "free" || name == "__cuda_syscall_aligned_malloc") {
      use.driver_heap = true;
    } else if (name == "__assertfail") {
      use.driver_assertion = true;
    } else {
      use.undefined.push_back(name);
    }
  }
  return use;
}

runtime_use program::use_by_any_function() const {
  std::vector<const ptx::function *> all;
  all.reserve(outline_.functions.size());
  for (const ptx::function &each : outline_.functions) {
    all.push_back(&each);
  }
  return use_by(all);
}

bool program::has_dynamic_stack() const {
  std::map<const ptx::function *, std::vector<const ptx::function *>> callers;
  std::map<const ptx::function *, size_t> calls_left;
  std::vector<const ptx::function *> bounded;
  for (const std::string_view name : outline_.reachable_from(outline_.kernels())) {
    const ptx::function *caller = outline_.find_function(name);
    if (caller == nullptr) {
      continue;
    }
    size_t &calls = calls_left[caller];
    const ptx::token_span body = caller->body.value_or(ptx::token_span{});
    for (size_t at = 0; at < body.size(); ++at) {
      const ptx::token &word = body[at];
      if (word.text == ".callprototype" || word.text == "alloca") {
        return true;
      }
      // A function may have an instruction's name, as `exit` has.
      if (const ptx::function *callee = outline_.find_function(word.text);
          callee != nullptr && !ptx::is_opcode(body, at)) {
        callers[callee].push_back(caller);
        ++calls;
      }
    }
    if (calls == 0) {
      bounded.push_back(caller);
    }
  }
  // A function's stack is bounded once its callees' are. Any function left over reaches a cycle.
  for (size_t next = 0; next < bounded.size(); ++next) {
    for (const ptx::function *caller : callers[bounded[next]]) {
      if (--calls_left[caller] == 0) {
        bounded.push_back(caller);
      }
    }
  }
  return bounded.size() != calls_left.size();
}

} // namespace ptxrt::loader
