// The guards of C++'s static locals, as the Itanium ABI has them. Compiled code does this:
//
//   if (!acquire_load(guard's first byte) && __cxa_guard_acquire(&guard)) {
//     initialise the variable;
//     __cxa_guard_release(&guard);
//   }
//
// One thread initialises, and the others wait. It is running already, so waiters cannot starve it,
// even in its own warp.
#pragma once

#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib {

struct static_guard {
  enum class stage : uint32_t { unclaimed, claimed, done }; // NOLINT(performance-enum-size)

  uint8_t is_initialised;
  /// A word of its own, because atomics of different sizes on one place do not synchronise.
  stage progress;
};
static_assert(sizeof(static_guard) == sizeof(uint64_t));

} // namespace ptxrt::devicelib

// NOLINTBEGIN(bugprone-reserved-identifier)

/// Returns 1 if the caller is to initialise the variable, and 0 once another thread has.
PTXRT_OUTLINE_API __attribute__((weak)) int
__cxa_guard_acquire(ptxrt::devicelib::static_guard *guard) {
  using namespace ptxrt::devicelib;
  using enum static_guard::stage;
  for (back_off pause;; pause.wait()) {
    const static_guard::stage seen = ptxrt::atomic_load<acquire, device>(&guard->progress);
    if (seen == done) {
      return 0;
    }
    if (seen == unclaimed &&
        ptxrt::atomic_cas<acquire, device>(&guard->progress, unclaimed, claimed) == unclaimed) {
      return 1;
    }
  }
}

PTXRT_OUTLINE_API __attribute__((weak)) void
__cxa_guard_release(ptxrt::devicelib::static_guard *guard) {
  using namespace ptxrt::devicelib;
  asm volatile("st.release.gpu.u8 [%0], 1;" ::"l"(&guard->is_initialised) : "memory");
  ptxrt::atomic_store<release, device>(&guard->progress, static_guard::stage::done);
}

/// Gives up, so that another thread tries.
PTXRT_OUTLINE_API __attribute__((weak)) void
__cxa_guard_abort(ptxrt::devicelib::static_guard *guard) {
  using namespace ptxrt::devicelib;
  ptxrt::atomic_store<release, device>(&guard->progress, static_guard::stage::unclaimed);
}
// NOLINTEND(bugprone-reserved-identifier)
