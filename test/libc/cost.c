// A kernel carries only what it uses of the library.
// DEFINE: %{compile} = %ptxrt compile %s --no-toolkit -o - --
// RUN: %{compile} -DNOTHING | not grep -E '\.(func|shared|local)|messages|fast_float|stdout'
// RUN: %{compile} -DSTRINGS | not grep -E '\.func|\.shared'
// RUN: %{compile} -DUNREAD_ERRNO | not grep -E '\.shared|ptxrt_heap|ptxrt_ring'
// RUN: %{compile} -DUNREAD_LENGTH | not grep -E 'format_text|print_decimal|ptxrt_heap'
// RUN: %{compile} -DFORMATTER > %t.ptx
// RUN: grep -q print_decimal %t.ptx && not grep -E '\.shared|ptxrt_heap|ptxrt_ring|callprototype' %t.ptx
#include <ctype.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PTXRT_KERNEL void kernel([[maybe_unused]] char *text, [[maybe_unused]] double *result) {
#if defined(STRINGS)
  *result = strlen(text) + (strcmp(text, text + 1) < 0) + toupper(*text);
#elif defined(UNREAD_ERRNO)
  *result = strtol(text, NULL, 0) + strtod(text, NULL);
#elif defined(UNREAD_LENGTH)
  fprintf(stderr, "%f\n", *result);
#elif defined(FORMATTER)
  snprintf(text, 100, "%f", *result);
#endif
}
