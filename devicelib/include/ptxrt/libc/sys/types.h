/* <sys/types.h> for the device: the types that programs use without calling the host. */
#ifndef PTXRT_LIBC_SYS_TYPES_H
#define PTXRT_LIBC_SYS_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

typedef long off_t;

#endif
