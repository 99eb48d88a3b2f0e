// The device library as PTX, which the loader carries inside itself.
#include "loader/rewrite/editor.hpp"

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

} // namespace

const ptx::outline &embedded_library() {
  // Never destroyed, because a static object's destructor may load a module.
  static const auto *const library =
      new ptx::outline(std::string(ptxrt_library_text) + aligned_malloc);
  return *library;
}

} // namespace ptxrt::loader
