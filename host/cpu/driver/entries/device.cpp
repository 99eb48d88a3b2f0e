// Entry points that start the driver and describe its devices.
#include "cpu/driver/entries/device_attributes.hpp"
#include "cpu/driver/entries/entry.hpp"

#include <cstdio>
#include <fmt/core.h>
#include <strings.h>

using namespace ptxrt::cpu;

namespace {

int attribute_value(int which, int ordinal) {
  require(which > 0 && which < device_attribute_end);
  std::array<int, device_attribute_end> values = {};
#define PTXRT_SET(name, number, value) values[number] = static_cast<int>(value);
  PTXRT_CPU_DEVICE_ATTRIBUTES(PTXRT_SET)
#undef PTXRT_SET
  return values[which];
}

std::string bus_id(int device) { return fmt::format("0000:{:02X}:00.0", device); }

} // namespace

cu::result cuInit(unsigned flags) {
  return early_entry([&] {
    require(flags == 0);
    platform::get().start();
  });
}

cu::result cuDriverGetVersion(int *version) {
  return early_entry([&] { out(version) = limits::cuda_version; });
}

cu::result cuDeviceGetCount(int *count) {
  return entry([&] { out(count) = platform::get().device_count(); });
}

cu::result cuDeviceGet(int *device, int ordinal) {
  return device_entry(ordinal, [&] { out(device) = ordinal; });
}

cu::result cuDeviceGetName(char *name, int size, int device) {
  return device_entry(device, [&] {
    require(size > 0);
    std::snprintf(&out(name), size, "ptxrt CPU device");
  });
}

cu::result cuDeviceGetUuid_v2(cu::uuid *id, int device) {
  return device_entry(device, [&] {
    out(id) = {"ptxrt CPU"};
    id->bytes[sizeof id->bytes - 1] = static_cast<char>(device);
  });
}

cu::result cuDeviceGetUuid(cu::uuid *id, int device) { return cuDeviceGetUuid_v2(id, device); }

cu::result cuDeviceGetAttribute(int *value, cu::device_attribute which, int device) {
  return device_entry(device,
                      [&] { out(value) = attribute_value(static_cast<int>(which), device); });
}

cu::result cuDeviceComputeCapability(int *major, int *minor, int device) {
  return device_entry(device, [&] {
    out(major) = limits::architecture / 10;
    out(minor) = limits::architecture % 10;
  });
}

cu::result cuDeviceGetPCIBusId(char *text, int size, int device) {
  return device_entry(device, [&] {
    require(size > 0);
    std::snprintf(&out(text), size, "%s", bus_id(device).c_str());
  });
}

/// The domain or the function may be left out.
cu::result cuDeviceGetByPCIBusId(int *device, const char *text) {
  return entry([&] {
    require(text != nullptr);
    for (int each = 0; each < platform::get().device_count(); ++each) {
      const std::string full = bus_id(each);
      for (const std::string &form :
           {full, full.substr(full.find(':') + 1), full.substr(0, full.find('.'))}) {
        if (strcasecmp(form.c_str(), text) == 0) {
          out(device) = each;
          return;
        }
      }
    }
    throw failure{cu::result::invalid_device};
  });
}

cu::result cuDeviceTotalMem_v2(size_t *bytes, int device) {
  return device_entry(device, [&] { out(bytes) = limits::memory; });
}

cu::result cuDeviceCanAccessPeer(int *can_access, int device, int peer) {
  return device_entry(device, [&] {
    platform::get().check_device(peer);
    out(can_access) = 0;
  });
}

/// With no peer access, every attribute of a link is zero.
cu::result cuDeviceGetP2PAttribute(int *value, cu::peer_attribute which, int device, int peer) {
  return device_entry(device, [&] {
    platform::get().check_device(peer);
    require(device != peer, cu::result::invalid_device);
    require(which != cu::peer_attribute{} && which <= cu::peer_attribute{cu::last_peer_attribute});
    out(value) = 0;
  });
}

/// As on a GPU that no profiler watches, these have no effect.
cu::result cuProfilerStart() {
  return entry([](context &) {});
}

cu::result cuProfilerStop() { return cuProfilerStart(); }
