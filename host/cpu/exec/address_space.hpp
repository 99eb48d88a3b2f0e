// A context's global memory. Every allocation has exact bounds, and an address that no context
// reuses until all addresses have been used.
//
// Pinned and managed memory lies at its host address instead. Managed and portable memory
// belongs to the address space that allocated it, and every other one borrows it.
#pragma once

#include "cpu/abi/thread.hpp"
#include "cpu/exec/observer.hpp"
#include "mapping.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace ptxrt::cpu {

enum class allocation_kind : uint8_t {
  user,
  heap,
  internal,
  constant,
  registered,
  pinned,
  managed,
  managed_variable
};

uint64_t unused_allocation_id();

struct allocation {
  allocation_kind kind;
  size_t size;
  std::byte *host;
  std::shared_ptr<void> storage;
  uint64_t start = 0;
  /// One bit for each bit of the memory, set if that is initialised. The host's copies and fills
  /// keep it up to date. Null unless the observer tracks this allocation.
  std::shared_ptr<std::byte> shadow;
  unsigned host_flags = 0; ///< Those of pinned memory, which are kept only to be read back.
  bool is_portable = false;
  bool is_borrowed = false;
  uint64_t id = unused_allocation_id(); ///< Unlike an address, it is never reused.

  bool is_managed() const {
    return kind == allocation_kind::managed || kind == allocation_kind::managed_variable;
  }
  /// The host loads and stores there without calling the driver.
  bool is_host_accessible() const { return is_on_host() || is_managed(); }
  bool is_on_host() const {
    return kind == allocation_kind::registered || kind == allocation_kind::pinned;
  }
};

/// The entries for an allocation in a table that has one for each region.
template <class Entry> std::span<Entry> regions_of(Entry *table, uint64_t start, size_t size) {
  return {table + (start >> region_shift), table + ((start + size) >> region_shift) + 1};
}

class address_space {
public:
  /// The contexts of a device share its count of bytes in use. `observer` may be null.
  address_space(std::atomic<size_t> &device_bytes, context_observer *observer);
  ~address_space();

  /// Counts more of the device's memory as in use, or less if negative. False if it does not fit.
  bool reserve(ptrdiff_t bytes);
  /// The memory holds poison.
  uint64_t allocate(size_t size, allocation_kind kind, size_t alignment = 1);
  /// Poisoned too, and at one address for the host and for kernels.
  std::byte *allocate_on_host(size_t size, unsigned flags, bool is_portable);
  uint64_t register_host(std::byte *host, size_t size, bool is_portable);
  /// Returns false if no allocation of this kind starts there, or if it is borrowed.
  bool release(uint64_t address, allocation_kind kind);
  /// While the result lives, released memory stays mapped on the host. A running kernel holds one,
  /// as it may have checked an address just before another stream or context freed it.
  std::shared_ptr<void> keep_released_memory();

  /// Null unless the whole range lies in one allocation.
  std::byte *find(uint64_t address, size_t size) const;
  std::optional<allocation> find_on_device(uint64_t address) const;
  /// Registered, pinned or managed memory that overlaps the range.
  std::optional<allocation> find_on_host(const void *host, size_t size) const;
  /// Where a bad address lies, for a message.
  std::string describe(uint64_t address) const;

  region *regions() const { return reinterpret_cast<region *>(table_.data()); }
  // These are for an address in an allocation. They take no lock.
  bool is_on_host(uint64_t address) const { return home_of(address) == home::host; }
  bool is_host_accessible(uint64_t address) const { return home_of(address) != home::device; }

private:
  enum class home : uint8_t { device, host, both };
  using released_memory = std::vector<allocation>;

  home home_of(uint64_t address) const {
    return static_cast<home>(homes_.data()[region_index(address)]);
  }
  uint64_t add(allocation item);
  uint64_t add_everywhere(allocation item);
  void remove(uint64_t start);
  void remove_everywhere(uint64_t start);
  void give_back(const allocation &item);

  std::atomic<size_t> &device_bytes_;
  mutable std::mutex mutex_;
  context_observer *observer_;
  mapping table_{(region_mask + 1) * sizeof(region)};
  mapping homes_{region_mask + 1};                ///< A byte for each region.
  std::deque<std::pair<uint64_t, size_t>> freed_; ///< The latest, to name in a fault.
  std::map<uint64_t, allocation> allocations_;
  std::map<uintptr_t, const allocation *> by_host_address_;
  std::vector<std::weak_ptr<released_memory>> keepers_;
};

} // namespace ptxrt::cpu
