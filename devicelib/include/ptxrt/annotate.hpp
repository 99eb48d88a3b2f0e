// Lets an allocator tell the CPU device's `--check` about its blocks. Each call is an add to a
// register that nothing reads, so it costs nothing on a GPU.
#pragma once

#include <ptxrt/detail/compiler.hpp>
#include <stddef.h>
#include <stdint.h>

#if PTXRT_CUDA

namespace ptxrt::annotate {

/// From `start` to the end of its allocation, only the bytes of live blocks may be touched.
PTXRT_DEVICE_INLINE void heap(const void *start) {
  asm volatile("{ .reg .u64 __cpu_heap; add.u64 __cpu_heap, %0, 0; }" ::"l"(start) : "memory");
}

/// The block is live and uninitialised. One that was live already just changes its size. It is
/// 4-byte aligned, or null. Returns it.
PTXRT_DEVICE_INLINE void *allocated(void *block, size_t size) {
  asm volatile("{ .reg .u64 __cpu_allocated; add.u64 __cpu_allocated, %0, %1; }" ::"l"(block),
               "l"(size)
               : "memory");
  return block;
}

/// Call this before another thread can get the block.
PTXRT_DEVICE_INLINE void freed(const void *block) {
  asm volatile("{ .reg .u64 __cpu_freed; add.u64 __cpu_freed, %0, 0; }" ::"l"(block) : "memory");
}

/// While this is on, the thread may touch anything in the heap, and copy uninitialised bytes.
PTXRT_DEVICE_INLINE void copying(bool is_on) {
  asm volatile("{ .reg .u64 __cpu_copying; add.u64 __cpu_copying, %0, 0; }" ::"l"(uint64_t{is_on})
               : "memory");
}

} // namespace ptxrt::annotate

#endif
