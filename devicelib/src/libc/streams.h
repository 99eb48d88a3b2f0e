/* What each runtime defines for the C library's streams, beside ptxrt_vprintf. */
#pragma once

#include <ptxrt/ptxrt.h>

#ifdef __cplusplus
extern "C" {
#endif

PTXRT_DEVICE void __ptxrt_vprintf_error(const char *format, const void *packed);

/* Writes any number of any bytes, and then a newline if `ends_line`. A line has no zero byte. */
PTXRT_DEVICE void __ptxrt_write(const void *bytes, size_t size, bool is_error, bool ends_line);

#ifdef __cplusplus
}
#endif
