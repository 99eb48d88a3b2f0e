// A context's global memory. Every allocation has exact bounds, and an address that no context
// reuses until all addresses have been used.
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

namespace ptxrt::cpu {

enum class allocation_kind : uint8_t { user, heap, internal, constant, registered, pinned };

struct allocation {
  allocation_kind kind;
  size_t size;
  std::byte *host;
  std::shared_ptr<void> storage;
  uint64_t start = 0;
  /// One bit for each bit of the memory, set if that is initialised. The host's copies and fills
  /// keep it up to date. Null unless the observer tracks this allocation.
  std::shared_ptr<std::byte> shadow;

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
  std::byte *allocate_on_host(size_t size);
  uint64_t register_host(std::byte *host, size_t size);
  /// Returns false if no allocation of this kind starts there.
  bool release(uint64_t address, allocation_kind kind);

  /// Null unless the whole range lies in one allocation.
  std::byte *find(uint64_t address, size_t size) const;
  std::optional<allocation> find_on_device(uint64_t address) const;
  /// Registered or pinned memory that overlaps the range.
  std::optional<allocation> find_on_host(const void *host, size_t size) const;
  /// Where a bad address lies, for a message.
  std::string describe(uint64_t address) const;

  region *regions() const { return reinterpret_cast<region *>(table_.data()); }
  /// For an address in an allocation. It takes no lock.
  bool is_on_host(uint64_t address) const {
    return host_flags_.data()[region_index(address)] != std::byte{0};
  }

private:
  uint64_t add(allocation item);
  void give_back(const allocation &item);

  std::atomic<size_t> &device_bytes_;
  mutable std::mutex mutex_;
  context_observer *observer_;
  mapping table_{(region_mask + 1) * sizeof(region)};
  mapping host_flags_{region_mask + 1};           ///< A byte for each region.
  std::deque<std::pair<uint64_t, size_t>> freed_; ///< The latest, to name in a fault.
  std::map<uint64_t, allocation> allocations_;
  std::map<uintptr_t, const allocation *> by_host_address_;
};

} // namespace ptxrt::cpu
