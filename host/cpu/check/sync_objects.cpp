#include "cpu/check/sync_objects.hpp"

#include <atomic>

namespace ptxrt::cpu::check {
namespace {

std::atomic<uint64_t> sequences = 0;

} // namespace

clock device_signals::known_to_host() {
  const std::scoped_lock lock(host_mutex_);
  return known_to_host_;
}

void device_signals::tell_host(const clock &known) {
  const std::scoped_lock lock(host_mutex_);
  known_to_host_ |= known;
}

void device_signals::clear() {
  for (stripe &each : stripes_) {
    each.signals = signal_map();
  }
  known_to_host_ = {};
}

void signal_access::read(thread_order &self) const {
  if (!has_signal_) {
    return;
  }
  const signal *const wide = wide_ == nullptr ? nullptr : &(*wide_)[address_];
  if (wide != nullptr && mode_.scope != memory_scope::block) {
    self.observe(address_, *wide, mode_.order, memory_scope::device);
  }
  if (narrow_ == nullptr) {
    return;
  }
  if (const auto near = narrow_->find(address_);
      near != narrow_->end() && (wide == nullptr || near->second.sequence == wide->sequence)) {
    self.observe(address_, near->second, mode_.order, memory_scope::block);
  }
}

void signal_access::write(scoped_clocks &released, uint64_t writer) const {
  const bool is_releasing = !released.at(memory_scope::block).is_empty();
  if (!is_releasing && (!has_signal_ || mode_.is_update())) {
    return;
  }
  signal &main = (wide_ == nullptr ? *narrow_ : *wide_)[address_];
  // A thread's later stores to an address carry on its release there.
  if (!has_signal_ || (!mode_.is_update() && main.writer != writer)) {
    main = {.sequence = ++sequences};
  }
  main.writer = mode_.is_update() ? 0 : writer;
  has_signal_ = true;
  if (wide_ != nullptr) {
    main.known |= released.at(memory_scope::device);
  }
  if (is_releasing && narrow_ != nullptr) {
    signal &near = (*narrow_)[address_];
    if (near.sequence != main.sequence) {
      near = {.sequence = main.sequence};
    }
    near.known |= released.at(memory_scope::block);
  }
}

} // namespace ptxrt::cpu::check
