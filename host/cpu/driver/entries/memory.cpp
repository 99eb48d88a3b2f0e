// Entry points that allocate and register memory.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"

using namespace ptxrt::cpu;
using origin = address_space::origin;

namespace {

/// Freeing waits for every stream of the context, as any of them may use the memory.
void release(context &current, cu::address address, origin kind) {
  current.synchronize();
  require(current.memory.release(address, kind));
}

} // namespace

cu::result cuMemAlloc_v2(cu::address *address, size_t size) {
  return entry([&](context &current) {
    require(size != 0 && address != nullptr);
    *address = current.memory.allocate(size, origin::user);
  });
}

cu::result cuMemFree_v2(cu::address address) {
  return entry([&](context &current) {
    if (address != 0) {
      release(current, address, origin::user);
    }
  });
}

cu::result cuMemGetInfo_v2(size_t *free, size_t *total) {
  return entry([&](context &current) {
    set_optional(free, limits::memory - platform::get().bytes_in_use(current.device));
    set_optional(total, limits::memory);
  });
}

cu::result cuMemGetAddressRange_v2(cu::address *start, size_t *size, cu::address address) {
  return entry([&](context &current) {
    const auto found = current.memory.find_on_device(address);
    require(found.has_value(), cu::result::not_found);
    set_optional(start, found->start);
    set_optional(size, found->size);
  });
}

cu::result cuMemHostAlloc(void **host, size_t size, unsigned flags) {
  return entry([&](context &current) {
    constexpr unsigned known =
        cu::host_alloc_portable | cu::host_alloc_device_map | cu::host_alloc_write_combined;
    require(host != nullptr && size != 0 && (flags & ~known) == 0);
    *host = current.memory.allocate_on_host(size);
  });
}

cu::result cuMemAllocHost_v2(void **host, size_t size) { return cuMemHostAlloc(host, size, 0); }

cu::result cuMemFreeHost(void *host) {
  return entry([&](context &current) {
    if (host != nullptr) {
      release(current, reinterpret_cast<cu::address>(host), origin::pinned);
    }
  });
}

cu::result cuMemHostRegister_v2(void *host, size_t size, unsigned flags) {
  return entry([&](context &current) {
    constexpr unsigned supported = cu::host_register_portable | cu::host_register_device_map;
    constexpr unsigned known =
        supported | cu::host_register_io_memory | cu::host_register_read_only;
    const auto start = reinterpret_cast<uintptr_t>(host);
    require(start != 0 && start < global_window && size != 0 && size <= global_window - start &&
            (flags & ~known) == 0);
    require((flags & ~supported) == 0, cu::result::not_supported);
    // No two contexts may register the same memory.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    require(!platform::get().find_on_host(host, size), cu::result::host_memory_already_registered);
    current.memory.register_host(static_cast<std::byte *>(host), size);
  });
}

cu::result cuMemHostUnregister(void *host) {
  return entry([&](context &current) {
    const auto found = current.memory.find_on_host(host, 1);
    require(found.has_value(), cu::result::host_memory_not_registered);
    require(found->host == host);
    release(current, found->start, origin::registered);
  });
}

cu::result cuMemHostGetDevicePointer_v2(cu::address *address, void *host, unsigned flags) {
  return entry([&](context &current) {
    const auto found = current.memory.find_on_host(host, 1);
    require(found.has_value() && flags == 0);
    out(address) = found->start + (static_cast<std::byte *>(host) - found->host);
  });
}
