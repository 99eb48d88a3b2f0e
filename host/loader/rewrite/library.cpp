#include "loader/rewrite/library.hpp"

#include "ptx/text.hpp"

#include <ptxrt/detail/abi/state.hpp>

asm(R"(
  .pushsection .rodata
  .globl ptxrt_library_text
  .hidden ptxrt_library_text
ptxrt_library_text:
  .incbin ")" PTXRT_LIBRARY_PTX R"("
  .byte 0
  .popsection
)");
extern "C" __attribute__((visibility("hidden"))) const char ptxrt_library_text[];

namespace ptxrt::loader {
namespace {

/// The system call behind `__nv_aligned_device_malloc`. Unlike C's function, it has the size first.
constexpr const char *aligned_malloc = R"(
.func (.param .b64 $result) __cuda_syscall_aligned_malloc(
  .param .b64 $size, .param .b64 $alignment)
{
  .reg .b64 %size, %alignment, %block;
  .param .b64 $first, $second, $block;
  ld.param.b64 %size, [$size];
  ld.param.b64 %alignment, [$alignment];
  st.param.b64 [$first], %alignment;
  st.param.b64 [$second], %size;
  call.uni ($block), ptxrt_aligned_alloc, ($first, $second);
  ld.param.b64 %block, [$block];
  st.param.b64 [$result], %block;
  ret;
}
)";

/// From the last `opener` before a name to the first `closer` after it, which is left out. That is
/// enough for LLVM's output, which has neither in a comment there.
std::string_view around(std::string_view source, std::string_view name, std::string_view opener,
                        char closer) {
  const size_t at = name.data() - source.data();
  const size_t start = source.rfind(opener, at);
  return source.substr(start, source.find(closer, at) - start);
}

/// ptxas takes a jump forward for a jump to the module's variable of that name, if it has one.
void add_labels(ptx::token_span body, ptx::name_set &names) {
  for (size_t at = 1; at < body.size(); ++at) {
    if (body[at].text == ":") {
      names.insert(body[at - 1].text);
    }
  }
}

} // namespace

const ptx::outline &embedded_library() {
  // Never destroyed, because a static object's destructor may load a module.
  static const auto *const library =
      new ptx::outline(std::string(ptxrt_library_text) + aligned_malloc);
  return *library;
}

std::string library_excerpt(const ptx::outline &library,
                            const std::vector<const ptx::function *> &roots,
                            const ptx::outline &user, std::string_view suffix) {
  const std::string_view source = library.source();
  ptx::name_set private_names;
  std::string declarations;
  std::string definitions;
  for (const std::string_view name : library.reachable_from(roots)) {
    const ptx::function *callee = library.find_function(name);
    const bool is_shared = callee == nullptr ? name == abi::state_symbol : !callee->body;
    if (!is_shared) {
      private_names.insert(name);
    } else if (user.find_variable(name) != nullptr || user.find_function(name) != nullptr) {
      continue;
    }
    if (callee == nullptr) {
      declarations += fmt::format("{};", around(source, name, "\n", ';'));
    } else if (is_shared) {
      declarations += fmt::format("\n.extern {};", around(source, name, ".func", ';'));
    } else {
      add_labels(*callee->body, private_names);
      const std::string_view head = around(source, name, ".func", '{');
      declarations += fmt::format("\n{};", head);
      definitions += fmt::format("\n{}\n}}\n",
                                 std::string_view(head.begin(), callee->body->back().text.end()));
    }
  }
  return ptx::renamed(declarations + definitions, private_names, suffix);
}

} // namespace ptxrt::loader
