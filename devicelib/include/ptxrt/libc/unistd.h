/* <unistd.h> for the device, which has no file descriptors. */
#ifndef PTXRT_LIBC_UNISTD_H
#define PTXRT_LIBC_UNISTD_H

#include <stddef.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#ifdef __cplusplus
extern "C" {
#endif

typedef long ssize_t;

__attribute__((noreturn)) void _exit(int status);

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
int close(int descriptor);
ssize_t read(int descriptor, void *buffer, size_t size);
unsigned sleep(unsigned seconds);
ssize_t write(int descriptor, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
