#include "cpu/check/sync_objects.hpp"

#include <atomic>

namespace ptxrt::cpu::check {
namespace {

std::atomic<uint64_t> sequences = 0;

} // namespace

vector_clock device_sync_objects::host_clock() {
  const std::scoped_lock lock(host_mutex_);
  return host_clock_;
}

void device_sync_objects::release_to_host(const vector_clock &known) {
  const std::scoped_lock lock(host_mutex_);
  host_clock_ |= known;
}

void device_sync_objects::clear() {
  for (stripe &each : stripes_) {
    each.objects = sync_map();
  }
  host_clock_ = {};
}

void sync_access::read(thread_clocks &self) const {
  if (!has_release_) {
    return;
  }
  const sync_object *const of_device =
      device_objects_ == nullptr ? nullptr : &(*device_objects_)[address_];
  if (of_device != nullptr && mode_.scope != memory_scope::block) {
    self.observe(address_, *of_device, mode_.order, memory_scope::device);
  }
  if (block_objects_ == nullptr) {
    return;
  }
  if (const auto of_block = block_objects_->find(address_);
      of_block != block_objects_->end() &&
      (of_device == nullptr || of_block->second.sequence == of_device->sequence)) {
    self.observe(address_, of_block->second, mode_.order, memory_scope::block);
  }
}

void sync_access::write(scoped_clocks &released, uint64_t writer) const {
  const bool is_releasing = !released.at(memory_scope::block).is_empty();
  if (!is_releasing && (!has_release_ || mode_.is_update())) {
    return;
  }
  sync_object &widest = (device_objects_ == nullptr ? *block_objects_ : *device_objects_)[address_];
  // A thread's later stores to an address continue its release sequence.
  if (!has_release_ || (!mode_.is_update() && widest.writer != writer)) {
    widest = {.sequence = ++sequences};
  }
  widest.writer = mode_.is_update() ? 0 : writer;
  has_release_ = true;
  if (device_objects_ != nullptr) {
    widest.clock |= released.at(memory_scope::device);
  }
  if (is_releasing && block_objects_ != nullptr) {
    sync_object &of_block = (*block_objects_)[address_];
    if (of_block.sequence != widest.sequence) {
      of_block = {.sequence = widest.sequence};
    }
    of_block.clock |= released.at(memory_scope::block);
  }
}

} // namespace ptxrt::cpu::check
