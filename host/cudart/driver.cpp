#include "cudart/driver.hpp"

#include "cudart/launcher_link.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cudart {
namespace {

struct started_driver {
  std::vector<loader::device> devices;
  cudaError_t status = cudaSuccess;
};

started_driver start_driver() {
  cudaError_t status = cudaErrorInitializationError;
  try {
    settings_from_launcher();
    status = cudaErrorNoDevice;
    return {visible_devices()};
  } catch (const error &problem) {
    report_problem(problem);
    return {{}, status};
  }
}

} // namespace

const std::vector<loader::device> &devices() {
  // Never destroyed, because a static destructor may still call CUDA.
  static const auto *const started = new started_driver(start_driver());
  check(started->status);
  return started->devices;
}

int device_handle(int ordinal) {
  require(ordinal >= 0 && std::cmp_less(ordinal, devices().size()), cudaErrorInvalidDevice);
  return devices()[ordinal].handle();
}

int device_ordinal(int handle) {
  const auto found = std::ranges::find(devices(), handle, &loader::device::handle);
  return found == devices().end() ? cudaInvalidDeviceId
                                  : static_cast<int>(found - devices().begin());
}

cudaMemLocation with_device_handle(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice) {
    location.id = device_handle(location.id);
  }
  return location;
}

void *find_driver_function(const char *symbol) {
  void *const address = devices().front().api().find(symbol);
  require(address != nullptr, cudaErrorCallRequiresNewerDriver);
  return address;
}

} // namespace ptxrt::cudart
