// Pools for stream-ordered allocation. A pool keeps no memory for reuse: each allocation has its
// own exact bounds and a new address, so a use after `cuMemFreeAsync` is caught. A pool only
// counts.
#pragma once

#include "cpu/driver/client_api.hpp"
#include "cpu/driver/handle_table.hpp"
#include "cpu/driver/task_queue.hpp"

#include <array>

namespace ptxrt::cpu {

class memory_pool {
public:
  /// A `max_size` of zero sets no limit.
  memory_pool(int device, size_t max_size)
      : device(device), max_size_(max_size == 0 ? SIZE_MAX : max_size) {}

  /// Throws if the pool would pass its limit.
  void take(size_t size);
  void give_back(size_t size);

  /// The type of `value` depends on the attribute.
  void read_attribute(cu::pool_attribute which, void *value);
  void write_attribute(cu::pool_attribute which, const void *value);

  const cu::pool handle = new_handle<cu::pool>();
  const int device;

private:
  const size_t max_size_;
  std::mutex mutex_;
  uint64_t used_ = 0;
  uint64_t most_used_ = 0;
  uint64_t most_reserved_ = 0;
  // These are kept only to be read back.
  uint64_t release_threshold_ = 0;
  std::array<int, 3> reuse_policies_ = {1, 1, 1};
};

/// The pools of the process. They belong to devices, and outlive contexts.
class pool_table {
public:
  static pool_table &get();

  cu::pool create(int device, size_t max_size);
  void destroy(cu::pool handle);
  std::shared_ptr<memory_pool> at(cu::pool handle);

  cu::pool default_pool(int device);
  cu::pool current_pool(int device);
  void set_current_pool(int device, cu::pool handle);

private:
  struct device_pools {
    cu::pool first;
    cu::pool current;
  };

  cu::pool add(int device, size_t max_size);
  device_pools &pools_of(int device);

  std::mutex mutex_;
  std::map<cu::pool, std::shared_ptr<memory_pool>> pools_;
  std::map<int, device_pools> devices_;
};

/// The allocations of one context that came from pools, and the frees that wait in its streams.
class pool_allocations {
public:
  ~pool_allocations();

  /// The pool has counted the allocation already.
  void add(cu::address start, size_t size, std::shared_ptr<memory_pool> pool);
  /// Does nothing if the allocation is from no pool.
  void remove(cu::address start);
  /// Null if the allocation is from no pool.
  cu::pool pool_of(cu::address start);

  /// `submit` queues a task that calls `end_free`. Throws if such a task is pending already.
  void begin_free(cu::address start, size_t size, const std::function<completion()> &submit);
  void end_free(cu::address start);
  /// A GPU reuses memory whose free is pending. Here the host waits instead, once there is much.
  void wait_for_frees();

private:
  struct pooled {
    size_t size;
    std::shared_ptr<memory_pool> pool;
  };
  struct pending_free {
    size_t size;
    completion end;
  };

  std::mutex mutex_;
  std::map<cu::address, pooled> live_;
  std::map<cu::address, pending_free> pending_;
  size_t pending_bytes_ = 0;
};

} // namespace ptxrt::cpu
