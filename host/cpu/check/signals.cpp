#include "cpu/check/signals.hpp"

namespace ptxrt::cpu::check {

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
  const auto take = [&](const clock &known, memory_scope needed) {
    (acquires(mode_.order) ? self.others : self.seen.at(needed)) |= known;
  };
  const signal *const wide = wide_ == nullptr ? nullptr : &wide_->signals[address_];
  if (wide != nullptr && mode_.scope != memory_scope::block) {
    take(wide->known, memory_scope::device);
  }
  if (const auto near = narrow_.find(address_);
      near != narrow_.end() && (wide == nullptr || near->second.sequence == wide->sequence)) {
    take(near->second.known, memory_scope::block);
  }
}

void signal_access::write(scoped_clocks &released, uint64_t writer) const {
  const bool is_releasing = !released.at(memory_scope::block).is_empty();
  if (!is_releasing && (!has_signal_ || mode_.is_update())) {
    return;
  }
  signal &main = (wide_ == nullptr ? narrow_ : wide_->signals)[address_];
  // A thread's later stores to an address carry on its release there.
  if (!has_signal_ || (!mode_.is_update() && main.writer != writer)) {
    main = {.sequence = wide_ == nullptr ? 0 : ++wide_->sequences};
  }
  main.writer = mode_.is_update() ? 0 : writer;
  has_signal_ = true;
  if (wide_ != nullptr) {
    main.known |= released.at(memory_scope::device);
  }
  if (is_releasing) {
    signal &near = narrow_[address_];
    if (near.sequence != main.sequence) {
      near = {.sequence = main.sequence};
    }
    near.known |= released.at(memory_scope::block);
  }
}

} // namespace ptxrt::cpu::check
