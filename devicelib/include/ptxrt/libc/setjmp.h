/* <setjmp.h> for the device. PTX cannot leave several frames at once, so these do not link. */
#ifndef PTXRT_LIBC_SETJMP_H
#define PTXRT_LIBC_SETJMP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef long jmp_buf[1];

int setjmp(jmp_buf place);
__attribute__((noreturn)) void longjmp(jmp_buf place, int value);

#ifdef __cplusplus
}
#endif

#endif
