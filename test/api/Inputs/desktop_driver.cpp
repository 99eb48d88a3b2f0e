// A mock driver whose GPU seems to drive a display, and which can pin little memory. Every other
// call goes to the CPU device, which it is linked with.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

constexpr int kernel_exec_timeout = 17;
constexpr int launch_timeout = 702;
constexpr int out_of_memory = 2;
constexpr size_t max_pinned = size_t{64} << 20;

bool has_launched = false;

void trace(const char *what, unsigned value) {
  if (std::getenv("TRACE") != nullptr) {
    std::fprintf(stderr, "%s %u\n", what, value);
  }
}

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

/// Once a kernel has ended, it creates the file `ended`, or reports a watchdog timeout.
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

extern "C" int cuMemHostRegister_v2(void *start, size_t size, unsigned flags) {
  return size > max_pinned ? out_of_memory : NEXT(cuMemHostRegister_v2)(start, size, flags);
}

extern "C" int cuCtxCreate_v2(void *context, unsigned flags, int device) {
  trace("cuCtxCreate with flags", flags);
  return NEXT(cuCtxCreate_v2)(context, flags, device);
}

extern "C" int cuThreadExchangeStreamCaptureMode(unsigned *mode);

extern "C" int cuStreamQuery(void *stream) {
  unsigned mode = 0;
  cuThreadExchangeStreamCaptureMode(&mode);
  trace("cuStreamQuery in capture mode", mode);
  cuThreadExchangeStreamCaptureMode(&mode);
  return NEXT(cuStreamQuery)(stream);
}
