#pragma once

#include "loader/heap/heap.hpp"

#include <optional>
#include <ptxrt/detail/abi/heap_diagnostics.hpp>
#include <ptxrt/host/assertion.hpp>
#include <ptxrt/host/heap_stats.hpp>

namespace ptxrt::loader {

enum class heap_checks : uint8_t {
  none,
  guards, ///< Red zones and a quarantine, for the CPU device's own check.
  all     ///< Also poison, and a list of leaks.
};

/// A heap, and what its kernels have said of it.
class watched_heap {
public:
  watched_heap(const context &owner, size_t size, heap_checks checks);

  const abi::heap_state &state() const { return heap_.state(); }
  const abi::heap_diagnostics &watch() const { return watch_; }

  // These make no driver call, so they work after a fault.

  /// Sentences on nulls, and on a free that trapped without the checks.
  std::vector<std::string> notices() const;
  bool has_trapped_on_free() const { return std::atomic_ref(alarm().invalid_free) != 0; }
  /// The misuse that a checked kernel trapped on, or the damage that `leaks` found. Its expression
  /// is a sentence for the user.
  std::optional<assertion> fault() const;

  // No kernel may be running during these, and the context must be current.

  heap_stats stats() const;
  /// Lines about the checked blocks that are live. Empty if there is none.
  std::vector<std::string> leaks();

private:
  abi::heap_mailbox &alarm() const { return *reinterpret_cast<abi::heap_mailbox *>(alarm_.data()); }

  heap heap_;
  mapping alarm_;
  owned<void *> registration_;
  /// The counters, and then the map of live blocks. Freeing it waits for kernels, which may still
  /// raise the alarm, so it dies first.
  buffer tables_;
  abi::heap_diagnostics watch_ = {};
  std::atomic<bool> has_damaged_leak_ = false;
};

} // namespace ptxrt::loader
