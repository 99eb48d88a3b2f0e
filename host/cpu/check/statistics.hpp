// The observer for `--stats`. One serves all blocks of a launch, which then has one host thread. It
// counts each operation once for each lane.
#pragma once

#include "cpu/exec/address_space.hpp"

#include <map>
#include <unordered_map>

namespace ptxrt::cpu::check {

class statistics final : public block_observer {
public:
  statistics(const address_space &memory, bool counts_by_thread)
      : memory_(memory), counts_by_thread_(counts_by_thread) {}

  void start_thread(fiber &thread) override;
  void exit_thread(const fiber &thread) override;
  std::byte *begin_access(fiber &thread, uint64_t address, access what, std::byte *host) override;
  void fence(fiber &, memory_order, memory_scope scope) override {
    ++fences_[static_cast<size_t>(scope)];
  }

  std::string text(uint64_t warps) const;

private:
  void count_host_store(const fiber &thread, uint64_t address, uint32_t line);

  /// What one instruction of a warp has stored within 128 bytes.
  struct warp_store {
    const block_state *block = nullptr;
    uint32_t warp = 0;
    std::array<uint32_t, 32> by_lane = {};
    uint32_t most = 0;
  };

  const address_space &memory_;
  const bool counts_by_thread_;
  std::unordered_map<const fiber *, uint64_t> thread_loads_;
  uint64_t most_thread_loads_ = 0;
  std::unordered_map<uint64_t, uint64_t> global_atomics_; ///< By address.
  uint64_t shared_atomics_ = 0;
  uint64_t strong_loads_ = 0;
  uint64_t ordered_accesses_ = 0;
  std::array<uint64_t, 3> fences_ = {};
  uint64_t host_bytes_ = 0;
  uint64_t host_stores_ = 0;
  /// The latest for each line of PTX and each 128 bytes of host memory.
  std::map<std::pair<uint32_t, uint64_t>, warp_store> latest_stores_;
  uint64_t threads_ = 0;
  uint64_t instructions_ = 0;
};

} // namespace ptxrt::cpu::check
