// Entry points that allocate and register memory.
#include "cpu/driver/entries/device_attributes.hpp"
#include "cpu/driver/entries/entry.hpp"

#include <algorithm>

using namespace ptxrt::cpu;

namespace {

/// Freeing waits for every stream that may use the memory. Its owner need not be current.
void release(const owned_allocation &item) {
  const std::shared_ptr<context> owner = find_context(item.owner);
  if (item.is_portable) {
    for (const std::shared_ptr<context> &each : platform::get().contexts()) {
      wait_for(each->streams.all_work());
    }
  }
  owner->synchronize();
  require(owner->memory.release(item.start, item.kind));
  owner->pooled.remove(item.start);
}

/// Frees the allocation that starts at `address`, which must be of one of these kinds.
void free_memory(cu::address address, std::initializer_list<allocation_kind> kinds) {
  if (address != 0) {
    const owned_allocation item =
        platform::get().find_on_device(address).value_or(owned_allocation{});
    require(item.start == address && std::ranges::count(kinds, item.kind) != 0);
    release(item);
  }
}

} // namespace

cu::result cuMemAlloc_v2(cu::address *address, size_t size) {
  return entry([&](context &current) {
    require(size != 0 && address != nullptr);
    *address = current.memory.allocate(size, allocation_kind::user);
  });
}

cu::result cuMemAllocPitch_v2(cu::address *address, size_t *pitch, size_t width, size_t height,
                              unsigned element_size) {
  return entry([&](context &current) {
    require(address != nullptr && pitch != nullptr && width != 0 && width <= max_pitch &&
            height != 0 && (element_size == 4 || element_size == 8 || element_size == 16));
    const size_t padded = ptxrt::ptx::align_up(width, row_alignment);
    require(padded <= max_pitch);
    require(height <= limits::memory / padded, cu::result::out_of_memory);
    *address = current.memory.allocate(padded * height, allocation_kind::user);
    *pitch = padded;
  });
}

cu::result cuMemFree_v2(cu::address address) {
  return entry(
      [&](context &) { free_memory(address, {allocation_kind::user, allocation_kind::managed}); });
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
    *host = current.memory.allocate_on_host(size, flags, (flags & cu::host_alloc_portable) != 0);
  });
}

cu::result cuMemAllocHost_v2(void **host, size_t size) { return cuMemHostAlloc(host, size, 0); }

cu::result cuMemFreeHost(void *host) {
  return entry([&](context &) {
    free_memory(reinterpret_cast<cu::address>(host), {allocation_kind::pinned});
  });
}

/// With unified addressing, all pinned memory is mapped.
cu::result cuMemHostGetFlags(unsigned *flags, void *host) {
  return entry([&](context &) {
    const allocation item = platform::get().find_on_host(host).value_or(owned_allocation{});
    require(item.is_on_host());
    out(flags) = item.host_flags | cu::host_alloc_device_map;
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
    static std::mutex registration_mutex;
    const std::scoped_lock lock(registration_mutex);
    require(!platform::get().find_on_host(host, size), cu::result::host_memory_already_registered);
    current.memory.register_host(static_cast<std::byte *>(host), size,
                                 (flags & cu::host_register_portable) != 0);
  });
}

cu::result cuMemHostRegister(void *host, size_t size, unsigned flags) {
  return cuMemHostRegister_v2(host, size, flags);
}

cu::result cuMemHostUnregister(void *host) {
  return entry([&](context &current) {
    const auto found = platform::get().find_on_host(host);
    require(found && (found->is_portable || found->owner == current.handle),
            cu::result::host_memory_not_registered);
    require(found->host == host && found->kind == allocation_kind::registered);
    release(*found);
  });
}

cu::result cuMemHostGetDevicePointer_v2(cu::address *address, void *host, unsigned flags) {
  return entry([&](context &current) {
    const auto found = current.memory.find_on_host(host, 1);
    require(found.has_value() && flags == 0);
    out(address) = found->start + (static_cast<std::byte *>(host) - found->host);
  });
}
