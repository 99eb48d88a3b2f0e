// The events that the executor reports to whatever observes it. check/ implements these classes,
// and the executor knows nothing else of it. Launches that are observed run on fibers.
//
// Each observer creates those of the level below, and outlives them:
//
//   context_observer -> launch_observer -> worker_observer -> block_observer, any number of them
#pragma once

#include "cpu/abi/instrumentation.hpp"
#include "cpu/exec/failure.hpp"

#include <memory>
#include <span>
#include <vector>

namespace ptxrt::cpu {

struct allocation;
class barrier;
class block;
class fiber;
class launch;

struct barrier_arrival {
  uint32_t line;
  uint32_t threads : 29; ///< That the barrier waits for, or zero for every warp that is left.
  uint32_t predicate : 1;
  uint32_t waits : 1;
  uint32_t is_aligned : 1;
};

/// The threads that took part in a barrier that has completed.
struct barrier_completion {
  uint32_t warps;
  bool is_whole_block;
  std::array<uint32_t, 32> waited; ///< By warp, the lanes that did not just arrive.
};

/// Observes one resident block, and then each block that takes its place. An event that passes a
/// mutable `fiber` runs on that fiber, and may end the thread with `block::fail`.
class block_observer {
public:
  virtual ~block_observer() = default;

  virtual void start_block(uint64_t /*index*/) {}
  /// Each warp has had a time slice.
  virtual void end_round() {}
  virtual void start_thread(fiber &) {}
  virtual void exit_thread(const fiber &) {}

  /// A valid access to `host` is about to happen. Returns the memory that it should use. Under
  /// `--check` alone, most weak accesses go to `instrumentation::checker_service_for` instead.
  virtual std::byte *begin_access(fiber &, uint64_t /*address*/, access, std::byte *host) {
    return host;
  }
  /// Returns memory that stands in for the access, or null to let the thread fail.
  virtual std::byte *invalid_access(fiber &, uint64_t /*address*/, access) { return nullptr; }
  // These are the calls of abi/instrumentation.hpp.
  virtual void end_access(fiber &, bool /*has_stored*/, instrumentation::load_use) {}
  virtual void fence(fiber &, memory_order, memory_scope) {}
  virtual void use_uninitialised(fiber &, instrumentation::use, uint32_t /*line*/) {}
  virtual void store_uninitialised(fiber &, uint64_t /*bits*/, const std::byte * /*shadow*/,
                                   uint32_t /*size*/) {}
  virtual void meet_hazard(fiber &, instrumentation::hazard, uint32_t /*line*/) {}
  virtual void make_nan(fiber &, uint32_t /*line*/, uint32_t /*width*/, std::span<const double>) {}
  virtual void annotate(fiber &, instrumentation::annotation, uint64_t, uint64_t,
                        uint32_t /*line*/) {}

  /// The collective that this lane waited at has completed, and its lanes have their results.
  virtual void complete_collective(const fiber &) {}
  /// The barrier has not counted this arrival yet. For speed, a thread that waits is not reported
  /// if its arrival repeats the previous one, by the same warp.
  virtual void arrive_at_barrier(fiber &, const barrier &, barrier_arrival) {}
  virtual void complete_barrier(uint32_t /*id*/, const barrier_completion &) {}
  // The three steps of `barrier.cluster`.
  virtual void arrive_at_cluster(const fiber &, memory_order) {}
  virtual void complete_cluster_phase() {}
  virtual void pass_cluster_barrier(const fiber &) {}

  // The executor calls `launch::fail` after these. The first failure of a launch is the one kept.
  virtual void fail_thread(const fiber &, uint32_t /*line*/, const failure &) {}
  /// Every thread of the block waits at a barrier or a collective.
  virtual void deadlock(const failure &) {}
};

/// Observes one of the host threads that run a launch.
class worker_observer {
public:
  virtual ~worker_observer() = default;

  virtual std::vector<std::shared_ptr<block_observer>> observe_block(const block &) = 0;
  /// Each resident block has had a round. `may_start_block` says whether another can start while
  /// none ends. Returns whether to report the two events below during the next round.
  virtual bool end_round(std::span<const std::unique_ptr<block>> resident,
                         bool may_start_block) = 0;
  virtual void resume_thread(fiber &) = 0;
  /// The thread is about to yield, or to wait at a convergence point. It runs on that fiber.
  virtual void yield_thread(fiber &) = 0;
};

/// Exists while a launch runs.
class launch_observer {
public:
  virtual ~launch_observer() = default;

  virtual std::unique_ptr<worker_observer> observe_worker() = 0;
};

/// Any host thread may call it.
class context_observer {
public:
  virtual ~context_observer() = default;

  virtual std::unique_ptr<launch_observer> observe_launch(launch &) = 0;
  /// Returns what becomes `allocation::shadow`.
  virtual std::shared_ptr<std::byte> observe_allocation(const allocation &) = 0;
  /// Work was submitted to a stream other than the legacy one.
  virtual void use_streams() = 0;
};

} // namespace ptxrt::cpu
