/* <alloca.h> for the device. A size that is no constant needs PTX 7.3, and the larger stack. */
#ifndef PTXRT_LIBC_ALLOCA_H
#define PTXRT_LIBC_ALLOCA_H

#include <stddef.h>

#define alloca(size) __builtin_alloca(size)

#endif
