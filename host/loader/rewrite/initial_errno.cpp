#include "loader/rewrite/initial_errno.hpp"

#include "loader/rewrite/editor.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::loader {
namespace {

/// A linker or the binder may add a suffix, and units that hold their own runtime have one each.
constexpr std::string_view errno_prefix = "ptxrt_errno";

bool is_errno(const ptx::declaration &variable) {
  return variable.where == ptx::space::shared && variable.name.starts_with(errno_prefix);
}

constexpr std::string_view marker = "$zero_errno";

/// A block that stores zero at this thread's index in `array`.
std::string emit_zeroing(std::string_view array) {
  return fmt::format("{{ .reg .b32 {0}, %size, %index; mov.u32 {0}, %tid.z; "
                     "mov.u32 %size, %ntid.y; mov.u32 %index, %tid.y; "
                     "mad.lo.u32 {0}, {0}, %size, %index; "
                     "mov.u32 %size, %ntid.x; mov.u32 %index, %tid.x; "
                     "mad.lo.u32 %index, {0}, %size, %index; mov.u32 {0}, {1}; "
                     "mad.lo.u32 {0}, %index, 4, {0}; st.shared.u32 [{0}], 0; }} ",
                     marker, array);
}

/// A kernel cannot name errno where LLVM declares it, inside the only function that uses it, or
/// where the binder does, after the last kernel. This moves the declaration to the top of the
/// module.
program with_errno_at_module_scope(const program &code) {
  ptx_editor editor(code);
  ptx::name_set moved;
  std::string declarations;
  const std::vector<const ptx::function *> kernels = code.outline().kernels();
  for (const ptx::declaration &each : code.outline().variables) {
    const auto is_before = [&](const ptx::function *kernel) {
      return kernel->text.begin() < each.text.begin();
    };
    if (is_errno(each) && std::ranges::any_of(kernels, is_before)) {
      editor.replace(each.text, "");
      declarations.append(" ").append(each.text);
    }
  }
  for (const ptx::function &each : code.outline().functions) {
    const ptx::token_span body = each.body.value_or(ptx::token_span{});
    // .shared .align 4 .b8 NAME [ 4096 ] ;
    constexpr size_t length = 9;
    for (size_t at = 0; at + length <= body.size(); ++at) {
      const std::string_view name = body[at + 4].text;
      if (body[at].text != ".shared" || body[at + 1].text != ".align" ||
          !name.starts_with(errno_prefix)) {
        continue;
      }
      const std::string_view declaration = ptx::text_between(body[at], body[at + length - 1]);
      editor.replace(declaration, "");
      if (code.outline().find_variable(name) == nullptr && moved.insert(name).second) {
        declarations.append(" ").append(declaration);
      }
    }
  }
  editor.insert_after(code.outline().header(), declarations);
  return editor.result();
}

} // namespace

std::optional<program> with_errno_zeroed(const program &original) {
  if (std::ranges::none_of(original.outline().tokens(), [](const ptx::token &word) {
        return word.text.starts_with(errno_prefix);
      })) {
    return std::nullopt;
  }
  const program code = with_errno_at_module_scope(original);
  const ptx::outline &outline = code.outline();
  ptx_editor editor(code);
  for (const ptx::function *kernel : outline.kernels()) {
    if (!kernel->body || std::ranges::count(*kernel->body, marker, &ptx::token::text) != 0) {
      continue;
    }
    std::string zeroing;
    for (const std::string_view name : outline.reachable_from({kernel})) {
      const ptx::declaration *const variable = outline.find_variable(name);
      if (variable != nullptr && is_errno(*variable)) {
        zeroing += emit_zeroing(name);
      }
    }
    if (!zeroing.empty()) {
      editor.insert_before(kernel->body->front().text, std::move(zeroing));
    }
  }
  return editor.result();
}

} // namespace ptxrt::loader
