// The versions of the two APIs, and the lookup of driver functions.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

cudaError_t cudaRuntimeGetVersion(int *version) {
  return entry([&] { pointee(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int *version) {
  return entry([&] {
    pointee(version) = 0;
    try {
      driver::cuDriverGetVersion(version);
    } catch (const api_error &) { // NOLINT(bugprone-empty-catch): zero says that there is no driver
    }
  });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *found) {
  return entry([&] {
    driver::cuGetProcAddress_v2(symbol, function, static_cast<int>(version), flags, found);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *found) {
  return entry([&] {
    // An older driver refuses to look for a version that it does not know.
    int version = 0;
    driver::cuDriverGetVersion(&version);
    driver::cuGetProcAddress_v2(symbol, function, std::min(version, CUDART_VERSION), flags, found);
  });
}
