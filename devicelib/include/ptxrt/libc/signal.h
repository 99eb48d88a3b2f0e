/* <signal.h> for the device, which has no signals. */
#ifndef PTXRT_LIBC_SIGNAL_H
#define PTXRT_LIBC_SIGNAL_H

#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int)) - 1)

#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15

#ifdef __cplusplus
extern "C" {
#endif

typedef int sig_atomic_t;

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
int raise(int number);
void (*signal(int number, void (*handler)(int)))(int);

#ifdef __cplusplus
}
#endif

#endif
