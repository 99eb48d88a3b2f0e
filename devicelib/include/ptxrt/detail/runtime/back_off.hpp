#pragma once

#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/thread.hpp>

namespace ptxrt::devicelib {

/// Sleeps twice as long on each call, up to a limit.
class back_off {
public:
  PTXRT_DEVICE_INLINE void wait() {
    sleep_ns(nanoseconds_);
    nanoseconds_ = nanoseconds_ < longest ? nanoseconds_ * 2 : longest;
  }

private:
  static constexpr uint32_t longest = 16384;
  uint32_t nanoseconds_ = 64;
};

} // namespace ptxrt::devicelib
