// A driver whose GPU seems to drive a display. All else is left to the library that it needs.
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

constexpr int kernel_exec_timeout = 17;
constexpr int launch_timeout = 702;

bool has_launched = false;

} // namespace

extern "C" int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = 1;
  return attribute == kernel_exec_timeout ? 0
                                          : NEXT(cuDeviceGetAttribute)(value, attribute, device);
}

extern "C" int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                              unsigned x, unsigned y, unsigned z, unsigned shared, void *stream,
                              void **arguments, void **extra) {
  has_launched = true;
  return NEXT(cuLaunchKernel)(function, grid_x, grid_y, grid_z, x, y, z, shared, stream, arguments,
                              extra);
}

/// Once a kernel has ended, it makes the file `ended`, or says that the watchdog ended it.
extern "C" int cuCtxSynchronize() {
  const int status = NEXT(cuCtxSynchronize)();
  if (has_launched && std::getenv("WATCHDOG_FIRES") != nullptr) {
    return launch_timeout;
  }
  if (has_launched) {
    const std::ofstream mark("ended");
  }
  return status;
}
