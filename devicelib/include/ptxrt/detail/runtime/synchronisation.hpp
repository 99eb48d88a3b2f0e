// Short forms for the atomics of the ring and the heap, and a back-off for their waits.
#pragma once

#include <ptxrt/atomic.hpp>
#include <ptxrt/thread.hpp>

namespace ptxrt::devicelib {

using enum order;
using scope::device;
using scope::system;
using space::global;

// These two access global memory at device scope.
template <class T> PTXRT_DEVICE_INLINE T load_relaxed(const T *address) {
  return atomic_load<relaxed, device, global>(address);
}
template <class T>
PTXRT_DEVICE_INLINE void store_relaxed(T *address, std::type_identity_t<T> value) {
  atomic_store<relaxed, device, global>(address, value);
}

/// Sleeps twice as long on each call, up to a limit.
class back_off {
public:
  PTXRT_DEVICE_INLINE void wait() {
    sleep_ns(nanoseconds_);
    nanoseconds_ = nanoseconds_ < max_nanoseconds ? nanoseconds_ * 2 : max_nanoseconds;
  }

private:
  static constexpr uint32_t max_nanoseconds = 16384;
  uint32_t nanoseconds_ = 64;
};

} // namespace ptxrt::devicelib
