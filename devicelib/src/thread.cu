// The C forms of <ptxrt/thread.hpp>, apart from the indices.
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/thread.hpp>

PTXRT_INLINE_API void ptxrt_syncthreads() { ptxrt::syncthreads(); }
PTXRT_INLINE_API int ptxrt_syncthreads_count(int predicate) {
  return ptxrt::syncthreads_count(predicate != 0);
}
PTXRT_INLINE_API int ptxrt_syncthreads_and(int predicate) {
  return ptxrt::syncthreads_and(predicate != 0);
}
PTXRT_INLINE_API int ptxrt_syncthreads_or(int predicate) {
  return ptxrt::syncthreads_or(predicate != 0);
}

PTXRT_INLINE_API int ptxrt_is_global(const void *pointer) { return ptxrt::is_global(pointer); }
PTXRT_INLINE_API int ptxrt_is_shared(const void *pointer) { return ptxrt::is_shared(pointer); }
PTXRT_INLINE_API int ptxrt_is_constant(const void *pointer) { return ptxrt::is_constant(pointer); }
PTXRT_INLINE_API int ptxrt_is_local(const void *pointer) { return ptxrt::is_local(pointer); }

PTXRT_INLINE_API void ptxrt_sleep_ns(uint32_t nanoseconds) { ptxrt::sleep_ns(nanoseconds); }
PTXRT_INLINE_API uint32_t ptxrt_clock32() { return ptxrt::clock32(); }
PTXRT_INLINE_API uint64_t ptxrt_clock64() { return ptxrt::clock64(); }
PTXRT_INLINE_API uint64_t ptxrt_time_ns() { return ptxrt::time_ns(); }

PTXRT_INLINE_API void ptxrt_exit_thread() { ptxrt::exit_thread(); }
PTXRT_INLINE_API void ptxrt_trap() { ptxrt::trap(); }
