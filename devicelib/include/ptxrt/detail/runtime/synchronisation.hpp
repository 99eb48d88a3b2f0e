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

/// Sixteen aligned bytes from one load. Each word is a relaxed load of its own.
template <class Word> struct word_vector {
  Word words[16 / sizeof(Word)];
};

PTXRT_DEVICE_INLINE word_vector<uint32_t> load_vector(const uint32_t *address) {
  word_vector<uint32_t> found = {};
  asm volatile("ld.relaxed.gpu.global.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(found.words[0]), "=r"(found.words[1]), "=r"(found.words[2]),
                 "=r"(found.words[3])
               : "l"(detail::atomics::prepare<relaxed, device, global>(address))
               : "memory");
  return found;
}

PTXRT_DEVICE_INLINE word_vector<uint64_t> load_vector(const uint64_t *address) {
  word_vector<uint64_t> found = {};
  asm volatile("ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2];"
               : "=l"(found.words[0]), "=l"(found.words[1])
               : "l"(detail::atomics::prepare<relaxed, device, global>(address))
               : "memory");
  return found;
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
