/* <time.h> for the device, which has its types and none of its functions. */
#ifndef PTXRT_LIBC_TIME_H
#define PTXRT_LIBC_TIME_H

#include <stddef.h>

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

#ifdef __cplusplus
extern "C" {
#endif

typedef long clock_t;
typedef long time_t;

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

/* These need a host. Nothing defines them, so a kernel that calls one does not link. */
char *asctime(const struct tm *date);
clock_t clock(void);
char *ctime(const time_t *time);
double difftime(time_t end, time_t start);
struct tm *gmtime(const time_t *time);
struct tm *localtime(const time_t *time);
time_t mktime(struct tm *date);
size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date);
time_t time(time_t *result);
int timespec_get(struct timespec *result, int base);

#ifdef __cplusplus
}
#endif

#endif
