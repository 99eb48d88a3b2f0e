// Entry points for stream-ordered allocation, and its pools.
#include "cpu/driver/entries/entry.hpp"

using namespace ptxrt::cpu;

namespace {

/// The memory exists at once, which is earlier than the stream needs it.
cu::address allocate_from(context &current, cu::pool handle, size_t size, cu::stream stream) {
  const std::shared_ptr<memory_pool> pool = pool_table::get().at(handle);
  current.streams.flags_of(stream);
  if (pool->device != current.device) {
    throw failure{cu::result::not_supported, "the pool belongs to another device than the stream"};
  }
  if (size == 0) {
    return 0;
  }
  current.pooled.wait_for_frees();
  const cu::address start = current.memory.allocate(size, allocation_kind::user);
  try {
    pool->take(size);
  } catch (const failure &) {
    current.memory.release(start, allocation_kind::user);
    throw;
  }
  current.pooled.add(start, size, pool);
  return start;
}

/// Only a pool's own device reaches its memory, as there is no peer access.
unsigned access_to(const memory_pool &pool, cu::location from) {
  require(from.type == cu::device_location);
  platform::get().check_device(from.id);
  return from.id == pool.device ? cu::read_write_access : 0;
}

} // namespace

cu::result cuMemAllocFromPoolAsync(cu::address *address, size_t size, cu::pool pool,
                                   cu::stream stream) {
  return entry([&](context &current) {
    require(address != nullptr);
    *address = allocate_from(current, pool, size, stream);
  });
}

cu::result cuMemAllocAsync(cu::address *address, size_t size, cu::stream stream) {
  return entry([&](context &current) {
    require(address != nullptr);
    *address = allocate_from(current, pool_table::get().current_pool(current.device), size, stream);
  });
}

cu::result cuMemFreeAsync(cu::address address, cu::stream stream) {
  return entry([&](context &current) {
    current.streams.wait_for_room(stream);
    if (address == 0) {
      return;
    }
    const allocation item = current.memory.find_on_device(address).value_or(allocation{});
    require(item.start == address && item.kind == allocation_kind::user);
    current.pooled.begin_free(address, item.size, [&] {
      return current.submit(stream, [&current, address] {
        current.memory.release(address, allocation_kind::user);
        current.pooled.end_free(address);
      });
    });
  });
}

cu::result cuDeviceGetDefaultMemPool(cu::pool *pool, int device) {
  return device_entry(device, [&] { out(pool) = pool_table::get().default_pool(device); });
}

cu::result cuDeviceGetMemPool(cu::pool *pool, int device) {
  return device_entry(device, [&] { out(pool) = pool_table::get().current_pool(device); });
}

cu::result cuDeviceSetMemPool(int device, cu::pool pool) {
  return device_entry(device, [&] { pool_table::get().set_current_pool(device, pool); });
}

cu::result cuMemPoolCreate(cu::pool *pool, const cu::pool_properties *properties) {
  return entry([&] {
    const cu::pool_properties &wanted = out(properties);
    require(pool != nullptr && wanted.allocation_type != 0 && wanted.where.type != 0);
    if (wanted.allocation_type != cu::pinned_allocation_type || wanted.handle_types != 0 ||
        wanted.where.type != cu::device_location || wanted.usage != 0) {
      throw failure{cu::result::not_supported,
                    "the CPU device has only pools of device memory that one process uses"};
    }
    require(wanted.where.id >= 0 && wanted.where.id < platform::get().device_count());
    *pool = pool_table::get().create(wanted.where.id, wanted.max_size);
  });
}

cu::result cuMemPoolDestroy(cu::pool pool) {
  return entry([&] { pool_table::get().destroy(pool); });
}

/// A pool holds no spare memory to give up.
cu::result cuMemPoolTrimTo(cu::pool pool, size_t /*bytes_to_keep*/) {
  return entry([&] { pool_table::get().at(pool); });
}

cu::result cuMemPoolGetAttribute(cu::pool pool, cu::pool_attribute which, void *value) {
  return entry([&] {
    require(value != nullptr);
    pool_table::get().at(pool)->read_attribute(which, value);
  });
}

cu::result cuMemPoolSetAttribute(cu::pool pool, cu::pool_attribute which, void *value) {
  return entry([&] {
    require(value != nullptr);
    pool_table::get().at(pool)->write_attribute(which, value);
  });
}

cu::result cuMemPoolGetAccess(cu::access_flags *flags, cu::pool pool, cu::location *from) {
  return entry(
      [&] { out(flags) = cu::access_flags{access_to(*pool_table::get().at(pool), out(from))}; });
}

cu::result cuMemPoolSetAccess(cu::pool handle, const cu::pool_access *wanted, size_t count) {
  return entry([&] {
    const std::shared_ptr<memory_pool> pool = pool_table::get().at(handle);
    require(count == 0 || wanted != nullptr);
    for (const cu::pool_access &each : std::span(wanted, count)) {
      require(each.flags == access_to(*pool, each.from), cu::result::invalid_device);
    }
  });
}
