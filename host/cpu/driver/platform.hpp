// The devices of the process, and their contexts.
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu {

struct owned_allocation : allocation {
  cu::context owner;
  int device;
};

class platform {
public:
  /// Never destroyed: a program may exit while a kernel runs.
  static platform &get();

  /// Reads the environment, the first time.
  void start();
  /// See end_of_run.hpp.
  bool end_run(bool is_stopping);
  /// Throws before `start`, in the child of a fork, and once the process is exiting.
  void check_started() const;

  int device_count() const { return device_count_; }
  const modes &mode() const { return modes_; }
  void check_device(int device) const;
  size_t bytes_in_use(int device) const { return devices_[device].bytes_in_use; }

  cu::context create(int device, unsigned flags);
  void destroy(cu::context handle);

  /// A device's primary context has one handle for ever, and is counted by its users.
  cu::context retain_primary(int device);
  void release_primary(int device);
  void reset_primary(int device);
  void set_primary_flags(int device, unsigned flags);
  void set_flags(context &target, unsigned flags);
  /// Its flags, and whether it is active.
  std::pair<unsigned, bool> primary_state(int device);

  /// Null if it has been destroyed.
  std::shared_ptr<context> find(cu::context handle);
  /// A primary context can be current while it is not active.
  bool can_be_current(cu::context handle);
  /// These include contexts that are being destroyed, until their last kernel has ended.
  std::vector<std::shared_ptr<context>> contexts();

  /// The context that made a stream. Null for the default streams, which every context has.
  std::shared_ptr<context> owner_of(cu::stream handle);

  /// The allocation at a device address, in any context.
  std::optional<owned_allocation> find_on_device(cu::address address);
  /// Page-locked or managed memory that overlaps a range of the host's, in any context.
  std::optional<owned_allocation> find_on_host(const void *host, size_t size = 1);

private:
  static constexpr int max_devices = 64;

  struct device_state {
    std::atomic<size_t> bytes_in_use = 0;
    const cu::context primary = new_handle<cu::context>();
    unsigned primary_flags = 0;
    uint64_t primary_users = 0;
  };

  void add(cu::context handle, int device, unsigned flags);
  template <class Find> std::optional<owned_allocation> find_in_any(Find find);
  bool is_primary(cu::context handle) const;
  /// Gives up the lock while it waits for kernels.
  void close(cu::context handle, std::unique_lock<std::mutex> &lock);

  std::atomic<cu::result> status_ = cu::result::not_initialized;
  bool is_forked_ = false;
  std::atomic<int> device_count_ = 0;
  modes modes_;
  std::mutex mutex_;
  std::array<device_state, max_devices> devices_;
  std::map<cu::context, std::shared_ptr<context>> open_;
  std::vector<std::shared_ptr<context>> open_or_closing_;
};

} // namespace ptxrt::cpu
