/* A driver whose GPU seems to drive a display. All else is left to the library that it needs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

enum { kernel_exec_timeout = 17, launch_timeout = 702 };

static int has_launched;

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = 1;
  return attribute == kernel_exec_timeout ? 0
                                          : NEXT(cuDeviceGetAttribute)(value, attribute, device);
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared, void *stream, void **arguments,
                   void **extra) {
  has_launched = 1;
  return NEXT(cuLaunchKernel)(function, grid_x, grid_y, grid_z, x, y, z, shared, stream, arguments,
                              extra);
}

/* Once a kernel has ended, it makes the file `ended`, or says that the watchdog ended it. */
int cuCtxSynchronize(void) {
  const int status = NEXT(cuCtxSynchronize)();
  if (has_launched && getenv("WATCHDOG_FIRES") != NULL) {
    return launch_timeout;
  }
  if (has_launched) {
    fclose(fopen("ended", "w"));
  }
  return status;
}
