/* The formatter behind snprintf and its kin. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the first `room` bytes of the text, with no terminator, and returns its whole length.
   Without `stores_counts`, %n prints as it is written, as in printf. */
size_t format_text(char *buffer, size_t room, const char *format, const void *packed,
                   bool stores_counts);

#ifdef __cplusplus
}
#endif
