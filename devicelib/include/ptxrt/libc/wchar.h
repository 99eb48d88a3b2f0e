/* <wchar.h> for the device, which has its types and none of its functions. */
#ifndef PTXRT_LIBC_WCHAR_H
#define PTXRT_LIBC_WCHAR_H

#include <stddef.h>

#define WEOF 0xffffffffU

typedef unsigned wint_t;

typedef struct {
  unsigned __state[2];
} mbstate_t;

#endif
