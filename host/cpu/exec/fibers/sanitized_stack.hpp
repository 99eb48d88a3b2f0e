// Tells AddressSanitizer or ThreadSanitizer about the fibers' stacks, if the build has either.
//
// A switch is `begin_switch` on the old stack, the jump, and `end_switch` on the new one. Both are
// inlined, because ThreadSanitizer would see a call on one stack return on the other.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__) && defined(__clang__)
#include <pthread.h>
#include <sanitizer/asan_interface.h>

namespace ptxrt::cpu {

class sanitized_stack {
public:
  /// For frames with red zones, and for printing a report.
  static constexpr size_t extra_bytes = size_t{256} << 10;

  /// Makes this describe the calling thread's own stack, while it runs fibers. The fake stack is
  /// turned off: a dropped fiber would leak its frames, and the deadlock detector would not hash
  /// them.
  void begin_hosting() {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom_, &size_);
    pthread_attr_destroy(&attributes);
    __asan_suppress_fake_stack();
  }
  static void end_hosting() { __asan_unsuppress_fake_stack(); }

  void start(std::byte *top, size_t size) {
    bottom_ = top - size;
    size_ = size;
  }
  /// Forgets the frames above `lowest`, which will never return.
  void drop(void *lowest) const {
    __asan_unpoison_memory_region(lowest, static_cast<std::byte *>(bottom_) + size_ -
                                              static_cast<std::byte *>(lowest));
  }

  /// The result is for `end_switch`, when the old stack runs again.
  [[gnu::always_inline]] void *begin_switch() const {
    void *fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, bottom_, size_);
    return fake_stack;
  }
  [[gnu::always_inline]] static void end_switch(void *fake_stack) {
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
  }

private:
  void *bottom_ = nullptr;
  size_t size_ = 0;
};

} // namespace ptxrt::cpu

#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>

namespace ptxrt::cpu {

/// Each switch orders the two sides, so the fibers of one host thread never race with each other.
class sanitized_stack {
public:
  static constexpr size_t extra_bytes = size_t{256} << 10;

  void begin_hosting() { fiber_ = __tsan_get_current_fiber(); }
  static void end_hosting() {}
  void start(std::byte *, size_t) { fiber_ = __tsan_create_fiber(0); }
  void drop(void *) const { __tsan_destroy_fiber(fiber_); }

  [[gnu::always_inline]] void *begin_switch() const {
    __tsan_switch_to_fiber(fiber_, 0);
    return nullptr;
  }
  [[gnu::always_inline]] static void end_switch(void *) {}

private:
  void *fiber_ = nullptr;
};

} // namespace ptxrt::cpu

#else

namespace ptxrt::cpu {

struct sanitized_stack {
  static constexpr size_t extra_bytes = 0;

  static void begin_hosting() {}
  static void end_hosting() {}
  static void start(std::byte *, size_t) {}
  static void drop(void *) {}
  static void *begin_switch() { return nullptr; }
  static void end_switch(void *) {}
};

} // namespace ptxrt::cpu

#endif
