#include "cpu/driver/memory_pool.hpp"

#include <algorithm>

namespace ptxrt::cpu {
namespace {

bool is_reuse_policy(unsigned attribute) {
  return attribute >= cu::first_pool_reuse_policy && attribute <= cu::last_pool_reuse_policy;
}

} // namespace

void memory_pool::take(size_t size) {
  const std::scoped_lock lock(mutex_);
  require(size <= max_size_ - used_, cu::result::out_of_memory);
  used_ += size;
  most_used_ = std::max(most_used_, used_);
  most_reserved_ = std::max(most_reserved_, used_);
}

void memory_pool::give_back(size_t size) {
  const std::scoped_lock lock(mutex_);
  used_ -= size;
}

void memory_pool::read_attribute(cu::pool_attribute which, void *value) {
  const std::scoped_lock lock(mutex_);
  const auto number = static_cast<unsigned>(which);
  auto *bytes = static_cast<uint64_t *>(value);
  if (is_reuse_policy(number)) {
    *static_cast<int *>(value) = reuse_policies_[number - cu::first_pool_reuse_policy];
  } else if (number == cu::pool_release_threshold) {
    *bytes = release_threshold_;
  } else if (number == cu::pool_used || number == cu::pool_reserved) {
    *bytes = used_;
  } else {
    require(number == cu::pool_most_used || number == cu::pool_most_reserved);
    *bytes = number == cu::pool_most_used ? most_used_ : most_reserved_;
  }
}

void memory_pool::write_attribute(cu::pool_attribute which, const void *value) {
  const std::scoped_lock lock(mutex_);
  const auto number = static_cast<unsigned>(which);
  const auto *bytes = static_cast<const uint64_t *>(value);
  if (is_reuse_policy(number)) {
    reuse_policies_[number - cu::first_pool_reuse_policy] = *static_cast<const int *>(value);
  } else if (number == cu::pool_release_threshold) {
    release_threshold_ = *bytes;
  } else {
    require((number == cu::pool_most_used || number == cu::pool_most_reserved) && *bytes == 0);
    (number == cu::pool_most_used ? most_used_ : most_reserved_) = used_;
  }
}

pool_table &pool_table::get() {
  static auto *const only = new pool_table;
  return *only;
}

cu::pool pool_table::add(int device, size_t max_size) {
  const auto pool = std::make_shared<memory_pool>(device, max_size);
  return pools_.emplace(pool->handle, pool).first->first;
}

pool_table::device_pools &pool_table::pools_of(int device) {
  if (!devices_.contains(device)) {
    const cu::pool first = add(device, 0);
    devices_[device] = {first, first};
  }
  return devices_[device];
}

cu::pool pool_table::create(int device, size_t max_size) {
  const std::scoped_lock lock(mutex_);
  return add(device, max_size);
}

void pool_table::destroy(cu::pool handle) {
  const std::scoped_lock lock(mutex_);
  require(pools_.contains(handle));
  device_pools &device = pools_of(pools_[handle]->device);
  require(handle != device.first);
  device.current = device.current == handle ? device.first : device.current;
  pools_.erase(handle);
}

std::shared_ptr<memory_pool> pool_table::at(cu::pool handle) {
  const std::scoped_lock lock(mutex_);
  require(pools_.contains(handle));
  return pools_[handle];
}

cu::pool pool_table::default_pool(int device) {
  const std::scoped_lock lock(mutex_);
  return pools_of(device).first;
}

cu::pool pool_table::current_pool(int device) {
  const std::scoped_lock lock(mutex_);
  return pools_of(device).current;
}

void pool_table::set_current_pool(int device, cu::pool handle) {
  const std::scoped_lock lock(mutex_);
  require(pools_.contains(handle) && pools_[handle]->device == device);
  pools_of(device).current = handle;
}

pool_allocations::~pool_allocations() {
  for (const auto &[start, item] : live_) {
    item.pool->give_back(item.size);
  }
}

void pool_allocations::add(cu::address start, size_t size, std::shared_ptr<memory_pool> pool) {
  const std::scoped_lock lock(mutex_);
  live_[start] = {size, std::move(pool)};
}

void pool_allocations::remove(cu::address start) {
  const std::scoped_lock lock(mutex_);
  if (const auto node = live_.extract(start)) {
    node.mapped().pool->give_back(node.mapped().size);
  }
}

cu::pool pool_allocations::pool_of(cu::address start) {
  const std::scoped_lock lock(mutex_);
  const auto found = live_.find(start);
  return found == live_.end() ? nullptr : found->second.pool->handle;
}

void pool_allocations::begin_free(cu::address start, size_t size,
                                  const std::function<completion()> &submit) {
  {
    // The task cannot end the free before it is listed, as that takes the lock too.
    const std::scoped_lock lock(mutex_);
    require(!pending_.contains(start));
    pending_.emplace(start, pending_free{size, submit()});
    pending_bytes_ += size;
  }
  remove(start);
}

void pool_allocations::end_free(cu::address start) {
  const std::scoped_lock lock(mutex_);
  if (const auto node = pending_.extract(start)) {
    pending_bytes_ -= node.mapped().size;
  }
}

void pool_allocations::wait_for_frees() {
  constexpr size_t max_pending_bytes = size_t{256} << 20;
  completions frees;
  if (const std::scoped_lock lock(mutex_); pending_bytes_ > max_pending_bytes) {
    for (const auto &[start, each] : pending_) {
      frees.push_back(each.end);
    }
  }
  wait_for(frees);
}

} // namespace ptxrt::cpu
