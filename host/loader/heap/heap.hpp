// The host's side of the device's malloc: it allocates the heap, lays it out, and reads it back.
// diagnostics.hpp has the messages about it, and stats.hpp measures and verifies its metadata.
#pragma once

#include "loader/heap/diagnostics.hpp"

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/host/heap_stats.hpp>

namespace ptxrt::loader {

inline constexpr size_t min_heap_size = size_t{1} << 20;

enum class heap_checks : uint8_t {
  none,
  red_zones, ///< Red zones and a quarantine, for the CPU device's checker.
  all        ///< Also poisoning of freed blocks, and a list of leaks.
};

class heap {
public:
  /// `size` includes the metadata.
  heap(const context &owner, size_t size, heap_checks checks);

  const abi::heap_state &state() const { return state_; }
  const abi::heap_diagnostics &diagnostics() const { return diagnostics_; }

  /// Makes every allocator keep to what release 0.1's understands, because a module that holds that
  /// one is being attached. It waits for running kernels, and none may start meanwhile.
  void admit_old_allocator(std::string_view module_name);

  // These make no driver call, so they work after a kernel has failed.

  /// What `read_notices` finds. Once it has returned any, it returns no more.
  std::vector<std::string> take_notices(const setting_names &names);
  bool has_trapped_on_free() const { return std::atomic_ref(mailbox().invalid_free) != 0; }
  /// The misuse that a checked kernel trapped on, or the damage that `take_leak_report` found.
  std::optional<assertion> fault() const;

  // For these, no kernel may be running, and the context must be current.

  heap_stats stats() const;
  /// Lines about the checked blocks that are still live. Only the first call returns any.
  std::vector<std::string> take_leak_report();

private:
  abi::heap_mailbox &mailbox() const {
    return *reinterpret_cast<abi::heap_mailbox *>(mailbox_.data());
  }
  /// The device memory from `start`, which is a pointer of `state_` or of `diagnostics_`.
  device_span span_at(const void *start, size_t size) const {
    return {memory_.span().api, reinterpret_cast<cu::address>(start), size};
  }
  device_span metadata() const;

  buffer memory_;
  abi::heap_state state_;
  mapping mailbox_;
  owned<void *> mailbox_pin_;
  /// The counters, followed by the bitmap of live blocks. Freeing it waits for kernels, which may
  /// still write to the mailbox, so it must be destroyed first.
  buffer tables_;
  abi::heap_diagnostics diagnostics_ = {};
  std::atomic<bool> has_old_allocator_ = false;
  std::atomic<bool> has_given_notices_ = false;
  std::atomic<bool> has_reported_leaks_ = false;
  std::atomic<bool> has_damaged_leak_ = false;
};

} // namespace ptxrt::loader
