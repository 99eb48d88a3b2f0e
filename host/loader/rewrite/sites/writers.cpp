#include "loader/rewrite/sites/writers.hpp"

asm(R"(
  .pushsection .rodata
  .globl ptxrt_writers_text
  .hidden ptxrt_writers_text
ptxrt_writers_text:
  .incbin ")" PTXRT_WRITERS_PTX R"("
  .byte 0
  .popsection
)");
extern "C" __attribute__((visibility("hidden"))) const char ptxrt_writers_text[];

namespace ptxrt::loader {

const ptx::outline &embedded_site_writers() {
  // Never destroyed, because a static object's destructor may load a module.
  static const auto *const writers = new ptx::outline(ptxrt_writers_text);
  return *writers;
}

} // namespace ptxrt::loader
