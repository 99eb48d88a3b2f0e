// Entry points for managed memory. The host and all devices use one copy of it, so nothing
// migrates. Advice and prefetches are checked, and are kept only to be read back.
#include "cpu/driver/entries/entry.hpp"

#include <algorithm>

using namespace ptxrt::cpu;

namespace {

struct page_advice {
  bool is_read_mostly = false;
  bool is_accessed_by_host = false;
  uint64_t accessing_devices = 0; ///< A bit for each.
  cu::location preferred = {};
  cu::location prefetched = {};
};

using advised_pages = std::span<page_advice>;

allocation managed_at(cu::address address) {
  const allocation item = platform::get().find_on_device(address).value_or(owned_allocation{});
  if (!item.is_managed()) {
    throw failure{cu::result::invalid_value, "the address is not in managed memory"};
  }
  return item;
}

/// Calls `use` with the pages that the range touches.
void with_pages(cu::address address, size_t size, const std::function<void(advised_pages)> &use) {
  constexpr size_t page_size = 4096;
  const allocation item = managed_at(address);
  const size_t offset = address - item.start;
  require(size != 0 && size <= item.size - offset);

  // Keyed by the storage, because a later allocation may get the same address.
  static std::mutex mutex;
  static auto *const all =
      new std::map<std::weak_ptr<void>, std::vector<page_advice>, std::owner_less<>>;
  const std::scoped_lock lock(mutex);
  std::erase_if(*all, [](const auto &each) { return each.first.expired(); });
  std::vector<page_advice> &pages = (*all)[item.storage];
  pages.resize((item.size - 1) / page_size + 1);
  use({&pages[offset / page_size], &pages[(offset + size - 1) / page_size] + 1});
}

cu::location location_of(int device) {
  return device == cu::host_device ? cu::location{cu::host_location, 0}
                                   : cu::location{cu::device_location, device};
}

int device_of(cu::location where) {
  if (where.type == cu::device_location) {
    return where.id;
  }
  return where.type == 0 ? cu::no_device : cu::host_device;
}

/// The host counts as one NUMA node.
cu::location checked_location(cu::location where) {
  if (where.type == cu::device_location) {
    platform::get().check_device(where.id);
    return where;
  }
  if (where.type == cu::host_location) {
    return {cu::host_location, 0};
  }
  require(where.type == cu::current_numa_location ||
          (where.type == cu::numa_location && where.id == 0));
  return {cu::numa_location, 0};
}

void apply_advice(page_advice &page, unsigned advice, cu::location where) {
  if (advice == cu::set_read_mostly || advice == cu::unset_read_mostly) {
    page.is_read_mostly = advice == cu::set_read_mostly;
  } else if (advice == cu::set_preferred_location || advice == cu::unset_preferred_location) {
    page.preferred = advice == cu::set_preferred_location ? where : cu::location{};
  } else if (where.type == cu::host_location) {
    page.is_accessed_by_host = advice == cu::set_accessed_by;
  } else if (advice == cu::set_accessed_by) {
    page.accessing_devices |= uint64_t{1} << where.id;
  } else {
    page.accessing_devices &= ~(uint64_t{1} << where.id);
  }
}

/// No location, unless all pages agree.
cu::location common_location(advised_pages pages, cu::location page_advice::*member) {
  const cu::location first = pages[0].*member;
  return std::ranges::count(pages, first, member) == std::ssize(pages) ? first : cu::location{};
}

std::vector<int> accessors_of(advised_pages pages) {
  std::vector<int> devices;
  for (int device = 0; device < platform::get().device_count(); ++device) {
    if (std::ranges::all_of(pages, [&](const page_advice &page) {
          return (page.accessing_devices >> device & 1) != 0;
        })) {
      devices.push_back(device);
    }
  }
  if (std::ranges::all_of(pages, &page_advice::is_accessed_by_host)) {
    devices.push_back(cu::host_device);
  }
  return devices;
}

int range_value(advised_pages pages, unsigned which) {
  const cu::location preferred = common_location(pages, &page_advice::preferred);
  const cu::location prefetched = common_location(pages, &page_advice::prefetched);
  switch (which) {
  case cu::range_is_read_mostly:
    return std::ranges::all_of(pages, &page_advice::is_read_mostly) ? 1 : 0;
  case cu::range_preferred_device:
    return device_of(preferred);
  case cu::range_preferred_type:
    return static_cast<int>(preferred.type);
  case cu::range_preferred_id:
    return preferred.id;
  case cu::range_prefetch_device:
    return device_of(prefetched);
  case cu::range_prefetch_type:
    return static_cast<int>(prefetched.type);
  default:
    require(which == cu::range_prefetch_id);
    return prefetched.id;
  }
}

void write_range_attribute(void *to, size_t size, cu::range_attribute which, advised_pages pages) {
  require(to != nullptr && size != 0 && size % sizeof(int) == 0);
  if (static_cast<unsigned>(which) == cu::range_accessed_by) {
    std::vector<int> devices = accessors_of(pages);
    devices.resize(size / sizeof(int), cu::no_device);
    std::ranges::copy(devices, static_cast<int *>(to));
  } else {
    require(size == sizeof(int));
    *static_cast<int *>(to) = range_value(pages, static_cast<unsigned>(which));
  }
}

} // namespace

cu::result cuMemAllocManaged(cu::address *address, size_t size, unsigned flags) {
  return entry([&](context &current) {
    require(address != nullptr && size != 0 &&
            (flags == cu::attach_global || flags == cu::attach_host));
    *address = current.memory.allocate(size, allocation_kind::managed);
  });
}

/// With concurrent managed access, an attachment restricts nothing.
cu::result cuStreamAttachMemAsync(cu::stream stream, cu::address address, size_t size,
                                  unsigned flags) {
  return entry([&](context &current) {
    const bool is_legacy = current.streams.id_of(stream) ==
                           current.streams.id_of(reinterpret_cast<cu::stream>(cu::legacy_stream));
    const allocation item = managed_at(address);
    require(item.start == address && (size == 0 || size == item.size));
    require(flags == cu::attach_global || flags == cu::attach_host ||
            (flags == cu::attach_single && !is_legacy));
  });
}

cu::result cuMemPrefetchAsync_v2(cu::address address, size_t size, cu::location to, unsigned flags,
                                 cu::stream stream) {
  return entry([&](context &current) {
    current.streams.flags_of(stream);
    require(flags == 0);
    to = checked_location(to);
    with_pages(address, size, [&](advised_pages pages) {
      for (page_advice &page : pages) {
        page.prefetched = to;
      }
    });
  });
}

cu::result cuMemPrefetchAsync(cu::address address, size_t size, int device, cu::stream stream) {
  return cuMemPrefetchAsync_v2(address, size, location_of(device), 0, stream);
}

cu::result cuMemAdvise_v2(cu::address address, size_t size, cu::advice advice, cu::location where) {
  return entry([&] {
    const auto number = static_cast<unsigned>(advice);
    require(number >= cu::set_read_mostly && number <= cu::unset_accessed_by);
    const bool is_about_access = number >= cu::set_accessed_by;
    if (is_about_access || number == cu::set_preferred_location) {
      where = checked_location(where);
      require(!is_about_access || where.type != cu::numa_location);
    }
    with_pages(address, size, [&](advised_pages pages) {
      for (page_advice &page : pages) {
        apply_advice(page, number, where);
      }
    });
  });
}

cu::result cuMemAdvise(cu::address address, size_t size, cu::advice advice, int device) {
  return cuMemAdvise_v2(address, size, advice, location_of(device));
}

cu::result cuMemRangeGetAttributes(void **values, size_t *sizes, cu::range_attribute *which,
                                   size_t count, cu::address address, size_t size) {
  return entry([&] {
    require(values != nullptr && sizes != nullptr && which != nullptr && count != 0);
    with_pages(address, size, [&](advised_pages pages) {
      for (size_t at = 0; at < count; ++at) {
        write_range_attribute(values[at], sizes[at], which[at], pages);
      }
    });
  });
}

cu::result cuMemRangeGetAttribute(void *value, size_t value_size, cu::range_attribute which,
                                  cu::address address, size_t size) {
  return cuMemRangeGetAttributes(&value, &value_size, &which, 1, address, size);
}
