#pragma once

#include "cpu/abi/limits.hpp"
#include "cpu/check/context_checker.hpp"
#include "cpu/check/lockstep_check.hpp"
#include "cpu/exec/fibers/barrier.hpp"

namespace ptxrt::cpu::check {

inline constexpr uint64_t shared_start = shared_window + space_origin;

/// Follows the accesses and fences of one resident block, on the host thread that runs it.
class block_watch {
public:
  block_watch(launch_watch &owner, size_t warps);

  void start(uint64_t index);
  void end_round();
  /// Completes what the last access left open.
  void settle();

  std::byte *begin_access(fiber &thread, uint64_t address, access what);
  /// The same for a weak access that names its state space, as a `instrumentation::access_service`.
  template <ptx::space Where, access_kind Kind, bool IsWord>
  static std::byte *begin_weak(thread_state *state, uint64_t address, uint64_t packed,
                               uint64_t unwritten);
  /// The commonest of those. It calls nothing, unless it must hand over to `begin_weak`.
  static std::byte *load_shared_word(thread_state *state, uint64_t address, uint64_t packed,
                                     uint64_t unwritten);
  void end_access(fiber &thread, bool has_stored, instrumentation::load_use use);
  void fence(const fiber &thread, memory_order which, memory_scope scope);
  /// `clash` is an earlier arrival that makes this one a fault.
  void arrive(fiber &thread, barrier::arrival how, const barrier::arrival *clash);
  void pass(uint32_t id, const barrier::passage &passed, std::span<const warp> warps);

  struct last_access {
    access what;
    uint64_t address;
  };
  /// The access that was begun last, if that is to global memory.
  std::optional<last_access> last_global_access() const {
    return target_ == nullptr ? std::nullopt : std::optional(last_access{what_, address_});
  }
  std::string describe(const fiber &thread, uint64_t address) const;

  launch_watch &owner;
  block_order order;
  lockstep_check lockstep;
  // The scheduler resets these.
  bool has_changed = false; ///< Something was stored, or a thread has started or ended.
  bool has_polled = false;  ///< With any strong access.
  bool has_polled_host = false;

private:
  [[noreturn]] void fail_access(fiber &thread, uint64_t address, access what) const;
  [[noreturn]] void fail_race(fiber &thread, uint64_t address, const record &next,
                              const record &earlier);
  [[noreturn]] void fail_lockstep(fiber &thread, const record &next, const record &earlier);
  std::byte *begin_shared(fiber &thread, uint64_t address, access what);
  std::byte *begin_global(fiber &thread, uint64_t address, access what);
  std::byte *begin_on_host(fiber &thread, uint64_t address, access what, std::byte *host);
  template <bool IsShared> void note_access(fiber &thread, uint64_t address, access what);
  void note_strong(fiber &thread, access what);
  std::optional<record> compare(const fiber &thread, const history &cells, size_t index,
                                uint64_t address, access what);
  void check_lockstep(fiber &thread, instrumentation::load_use use);
  void follow_signals(fiber &thread, access what);
  void release(const fiber &thread, scoped_clocks &into, memory_scope scope);
  record record_of(const fiber &thread, uint64_t address, access what) const;

  const bool checks_;
  const shared_layout::variable reserved_;
  const allocation_shadow *const *shadows_; ///< By region.
  history shared_;
  std::vector<std::byte> shared_written_;
  uint32_t shared_era_ = 0; ///< A barrier of the whole block ends one.
  signal_map signals_;
  std::array<clock, limits::barriers> arrived_; ///< From threads that did not wait.

  // The access that was begun last.
  access what_ = {};
  uint64_t address_ = 0;
  const allocation_shadow *target_ = nullptr;
  std::byte *host_ = nullptr;
  std::unique_lock<std::mutex> stripe_lock_;
  std::array<std::byte, 16> old_value_ = {};
  late_stores::store late_;
  std::array<std::byte, 16> all_written_ = {}; ///< Stands in where nothing is kept.
};

} // namespace ptxrt::cpu::check
