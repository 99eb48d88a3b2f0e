// The C library as PTX. It lies apart from the runtime, so that most programs never parse it.
#include "loader/rewrite/editor.hpp"

asm(R"(
  .pushsection .rodata
  .globl ptxrt_libc_text
  .hidden ptxrt_libc_text
ptxrt_libc_text:
  .incbin ")" PTXRT_LIBC_PTX R"("
  .byte 0
  .popsection
)");
extern "C" __attribute__((visibility("hidden"))) const char ptxrt_libc_text[];

namespace ptxrt::loader {

const ptx::outline &embedded_libc() {
  // Never destroyed, because a static object's destructor may load a module.
  static const auto *const library = new ptx::outline(ptxrt_libc_text);
  return *library;
}

} // namespace ptxrt::loader
