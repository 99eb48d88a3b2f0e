#include "loader/driver/device.hpp"

#include <array>

namespace ptxrt::loader {

std::vector<device> device::all(const std::string &library) {
  const auto api = std::make_shared<const driver>(library);
  int count = 0;
  api->check(api->cuDeviceGetCount(&count), "count the devices");
  if (count == 0) {
    throw error(PTXRT_ERROR_DRIVER, "the CUDA driver reports no device");
  }
  std::vector<device> found;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int handle = 0;
    api->check(api->cuDeviceGet(&handle, ordinal), "find device {}", ordinal);
    found.push_back({api, handle});
  }
  return found;
}

device device::current(const std::shared_ptr<const driver> &api) {
  int handle = 0;
  api->check(api->cuCtxGetDevice(&handle), "find the current context's device");
  return {api, handle};
}

std::string device::name() const {
  std::array<char, 256> text = {};
  api().check(api().cuDeviceGetName(text.data(), text.size() - 1, handle_), "name the device");
  return text.data();
}

size_t device::memory() const {
  size_t bytes = 0;
  api().check(api().cuDeviceTotalMem_v2(&bytes, handle_), "read the device's memory size");
  return bytes;
}

uint32_t device::attribute(cu::device_attribute which) const {
  int value = 0;
  api().check(api().cuDeviceGetAttribute(&value, which, handle_), "read device attribute {}",
              static_cast<int>(which));
  return value;
}

uint32_t device::architecture() const {
  return attribute(cu::device_attribute::capability_major) * 10 +
         attribute(cu::device_attribute::capability_minor);
}

} // namespace ptxrt::loader
