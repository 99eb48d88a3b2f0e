// A failed assert writes one record to the printf ring, and then traps.
#pragma once

#include <ptxrt/detail/printf/printf.hpp>

PTXRT_OUTLINE_API void ptxrt_assert_fail(const char *expr, const char *file, uint32_t line,
                                         const char *function) {
#ifndef __NVCC__
  // The rewriter reads the arguments at each call. LLVM would move constant ones in here, unless
  // it thinks that the function's address is taken.
  asm volatile("// %0" ::"i"(ptxrt_assert_fail));
#endif
  const struct {
    const char *file;
    const char *function;
    const char *expr;
    uint32_t line;
  } packed = {file, function, expr, line};
  ptxrt::devicelib::ptxrt_ring_write(ptxrt::abi::assertion_format, &packed,
                                     ptxrt::devicelib::call_mode::assertion, 0);
  ptxrt::trap();
}
