#include "loader/driver/memory.hpp"

#include <algorithm>

namespace ptxrt::loader {

void device_span::write(std::span<const std::byte> bytes) const {
  if (bytes.size() > size) {
    throw error("cannot write {} bytes into {} bytes of device memory", bytes.size(), size);
  }
  if (!bytes.empty()) {
    api->check(api->cuMemcpyHtoD_v2(address, bytes.data(), bytes.size()), "copy to the device");
  }
}

void device_span::read(std::span<std::byte> bytes) const {
  if (bytes.size() > size) {
    throw error("cannot read {} bytes from {} bytes of device memory", bytes.size(), size);
  }
  if (!bytes.empty()) {
    api->check(api->cuMemcpyDtoH_v2(bytes.data(), address, bytes.size()), "copy from the device");
  }
}

std::vector<std::byte> device_span::read() const {
  std::vector<std::byte> bytes(size);
  read(bytes);
  return bytes;
}

void device_span::zero() const {
  if (size != 0) {
    api->check(api->cuMemsetD8_v2(address, 0, size), "clear device memory");
  }
}

buffer::buffer(const context &owner, size_t size, std::string_view purpose)
    : span_{&owner.api(), 0, size} {
  const driver *api = span_.api;
  // The driver refuses a size of zero, and an empty buffer still has an address.
  api->check(api->cuMemAlloc_v2(&span_.address, std::max<size_t>(size, 1)),
             "allocate {} bytes for {}", size, purpose);
  allocation_ = owner.own(span_.pointer<void>(), [api](void *start) {
    return api->cuMemFree_v2(reinterpret_cast<cu::address>(start));
  });
}

owned<void *> pin(const context &owner, const mapping &memory, std::string_view purpose) {
  const driver &api = owner.api();
  // After a fork, copy-on-write could leave the device with the child's pages.
  madvise(memory.data(), memory.size(), MADV_DONTFORK);
  api.check(api.cuMemHostRegister_v2(memory.data(), memory.size(), cu::host_register_device_map),
            "pin {} bytes for {}", memory.size(), purpose);
  return owner.own(static_cast<void *>(memory.data()), api.cuMemHostUnregister);
}

cu::address device_address(const context &owner, const owned<void *> &pinned) {
  cu::address address = 0;
  owner.api().check(owner.api().cuMemHostGetDevicePointer_v2(&address, pinned.get(), 0),
                    "map host memory for the device");
  return address;
}

} // namespace ptxrt::loader
