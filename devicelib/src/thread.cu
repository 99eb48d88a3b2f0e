// The C forms of <ptxrt/thread.hpp>.
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/thread.hpp>

PTXRT_INLINE_API uint32_t ptxrt_thread_idx_x() { return ptxrt::thread_idx(0); }
PTXRT_INLINE_API uint32_t ptxrt_thread_idx_y() { return ptxrt::thread_idx(1); }
PTXRT_INLINE_API uint32_t ptxrt_thread_idx_z() { return ptxrt::thread_idx(2); }

PTXRT_INLINE_API uint32_t ptxrt_block_idx_x() { return ptxrt::block_idx(0); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx_y() { return ptxrt::block_idx(1); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx_z() { return ptxrt::block_idx(2); }

PTXRT_INLINE_API uint32_t ptxrt_block_dim_x() { return ptxrt::block_dim(0); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim_y() { return ptxrt::block_dim(1); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim_z() { return ptxrt::block_dim(2); }

PTXRT_INLINE_API uint32_t ptxrt_grid_dim_x() { return ptxrt::grid_dim(0); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim_y() { return ptxrt::grid_dim(1); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim_z() { return ptxrt::grid_dim(2); }

PTXRT_INLINE_API uint32_t ptxrt_thread_idx(int axis) { return ptxrt::thread_idx(axis); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx(int axis) { return ptxrt::block_idx(axis); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim(int axis) { return ptxrt::block_dim(axis); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim(int axis) { return ptxrt::grid_dim(axis); }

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
