#pragma once

#include "cpu/abi/thread.hpp"
#include "mapping.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace ptxrt::cpu {

namespace check {
struct allocation_shadow;
class context_watch;
} // namespace check

/// A context's global memory. Every allocation has exact bounds, and an address that no context
/// reuses until all addresses have gone round.
class address_space {
public:
  enum class origin : uint8_t { user, heap, internal, constant, registered, pinned };

  struct allocation {
    origin kind;
    size_t size;
    std::byte *host;
    std::shared_ptr<void> storage;
    uint64_t start = 0;
    std::shared_ptr<check::allocation_shadow> shadow; ///< Only if a mode is on.

    /// If a mode is on, the bits of device memory that something has written. Otherwise null.
    std::byte *written(uint64_t offset) const;
    bool is_on_host() const { return kind == origin::registered || kind == origin::pinned; }
  };

  /// The contexts of a device share its count of bytes in use.
  explicit address_space(std::atomic<size_t> &device_bytes);
  ~address_space();

  /// The memory holds poison.
  uint64_t allocate(size_t size, origin kind, size_t alignment = 1);
  /// Poisoned too, and at one address for the host and for kernels.
  std::byte *allocate_on_host(size_t size);
  uint64_t register_host(std::byte *host, size_t size);
  /// Returns false if no allocation of this kind starts there.
  bool release(uint64_t address, origin kind);

  /// Null unless the whole range lies in one allocation.
  std::byte *find(uint64_t address, size_t size) const;
  std::optional<allocation> find_on_device(uint64_t address) const;
  /// Registered or pinned memory that overlaps the range.
  std::optional<allocation> find_on_host(const void *host, size_t size) const;
  /// Where a bad address lies, for a person.
  std::string describe(uint64_t address) const;

  const region *regions() const { return reinterpret_cast<const region *>(table_.data()); }

  /// Null unless a mode is on.
  check::context_watch *watch() const { return watch_.get(); }
  /// By region, if a mode is on.
  check::allocation_shadow **shadows() const {
    return reinterpret_cast<check::allocation_shadow **>(shadow_table_.data());
  }
  /// For an address in an allocation, if a mode is on.
  check::allocation_shadow &shadow_of(uint64_t address) const {
    return *shadows()[region_index(address)];
  }

private:
  uint64_t add(allocation item);
  void give_back(const allocation &item);
  void set_regions(uint64_t start, size_t size, const region &entry);

  std::atomic<size_t> &device_bytes_;
  mutable std::mutex mutex_;
  mapping table_;
  mapping shadow_table_;
  std::unique_ptr<check::context_watch> watch_;
  std::deque<std::pair<uint64_t, size_t>> freed_; ///< The latest, to name in a fault.
  std::map<uint64_t, allocation> allocations_;
  std::map<uintptr_t, const allocation *> by_host_address_;
};

} // namespace ptxrt::cpu
