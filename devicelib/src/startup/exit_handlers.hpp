// `atexit`, and `__cxa_atexit`, with which C++ registers the destructors of static objects.
//
// The handlers lie in a table, so that they need no heap. A thread takes a slot with one add, and
// publishes it by storing the function last. Slots are not reused.
#pragma once

#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib {

struct exit_handler {
  uint64_t function; ///< Zero before it is published, and once it has been called.
  void *argument;
  bool takes_argument;
};

struct exit_handler_table {
  static constexpr uint32_t capacity = 4096;

  uint64_t requests; ///< Those beyond the capacity have failed.
  exit_handler slots[capacity];
};

} // namespace ptxrt::devicelib

// Static, so that a module that never calls `atexit` drops it.
static PTXRT_DEVICE ptxrt::devicelib::exit_handler_table exit_handlers asm("__ptxrt_exit_handlers");

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
/// C++ passes its address to `__cxa_atexit`, to tell shared libraries apart.
PTXRT_DEVICE __attribute__((weak)) char __dso_handle;
}

/// Calls each handler once, the latest first. That holds for those that a handler registers too.
PTXRT_OUTLINE_API void __ptxrt_run_exit_handlers() {
  using namespace ptxrt::devicelib;
  exit_handler_table &table = exit_handlers;
  uint64_t seen = 0;
  for (uint64_t left = 0;;) {
    const uint64_t requests = load_relaxed(&table.requests);
    if (const uint64_t count = requests < table.capacity ? requests : table.capacity;
        count != seen) {
      left = seen = count;
    }
    if (left == 0) {
      return;
    }
    exit_handler &slot = table.slots[--left];
    const uint64_t function = ptxrt::atomic_exchange<acquire, device, global>(&slot.function, 0);
    if (function == 0) {
      continue;
    }
    // In PTX, a call through a pointer must have the callee's own prototype.
    if (slot.takes_argument) {
      reinterpret_cast<void (*)(void *)>(function)(slot.argument);
    } else {
      reinterpret_cast<void (*)()>(function)();
    }
  }
}

namespace ptxrt::devicelib {

/// False if the table is full.
PTXRT_DEVICE_INLINE bool add_exit_handler(const exit_handler &handler) {
  // Only the loader adds calls of that function, so this keeps it in the module until then.
  asm volatile("" ::"l"(&__ptxrt_run_exit_handlers));
  exit_handler_table &table = exit_handlers;
  const uint64_t index = atomic_add<relaxed, device, global>(&table.requests, 1);
  if (index >= table.capacity) {
    return false;
  }
  table.slots[index].argument = handler.argument;
  table.slots[index].takes_argument = handler.takes_argument;
  atomic_store<release, device, global>(&table.slots[index].function, handler.function);
  return true;
}

} // namespace ptxrt::devicelib

PTXRT_OUTLINE_API __attribute__((weak)) int atexit(void (*handler)()) {
  return ptxrt::devicelib::add_exit_handler({reinterpret_cast<uint64_t>(handler), nullptr, false})
             ? 0
             : -1;
}

PTXRT_OUTLINE_API __attribute__((weak)) int __cxa_atexit(void (*handler)(void *), void *argument,
                                                         void * /*library*/) {
  // Compiled code ignores the result, and a destructor must not be dropped in silence.
  if (!ptxrt::devicelib::add_exit_handler({reinterpret_cast<uint64_t>(handler), argument, true})) {
    ptxrt::trap();
  }
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier)
