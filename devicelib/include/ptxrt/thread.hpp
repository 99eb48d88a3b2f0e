// Device functions for one thread or its block: indices, block barriers, address spaces, time, exit
// and trap.
#pragma once

#include <ptxrt/atomic.hpp>
#include <ptxrt/detail/ptx.hpp>

#if PTXRT_CUDA

namespace ptxrt {

// Axis 0 is x. An axis that a launch cannot have has index 0 and extent 1.

PTXRT_DEVICE_INLINE uint32_t thread_idx(int axis) {
  return axis == 0   ? PTXRT_INDEX(tid, threadIdx, x)
         : axis == 1 ? PTXRT_INDEX(tid, threadIdx, y)
         : axis == 2 ? PTXRT_INDEX(tid, threadIdx, z)
                     : 0;
}

PTXRT_DEVICE_INLINE uint32_t block_idx(int axis) {
  return axis == 0   ? PTXRT_INDEX(ctaid, blockIdx, x)
         : axis == 1 ? PTXRT_INDEX(ctaid, blockIdx, y)
         : axis == 2 ? PTXRT_INDEX(ctaid, blockIdx, z)
                     : 0;
}

PTXRT_DEVICE_INLINE uint32_t block_dim(int axis) {
  return axis == 0   ? PTXRT_INDEX(ntid, blockDim, x)
         : axis == 1 ? PTXRT_INDEX(ntid, blockDim, y)
         : axis == 2 ? PTXRT_INDEX(ntid, blockDim, z)
                     : 1;
}

PTXRT_DEVICE_INLINE uint32_t grid_dim(int axis) {
  return axis == 0   ? PTXRT_INDEX(nctaid, gridDim, x)
         : axis == 1 ? PTXRT_INDEX(nctaid, gridDim, y)
         : axis == 2 ? PTXRT_INDEX(nctaid, gridDim, z)
                     : 1;
}

// These are the unaligned `barrier` instructions, which stay right when a compiler that knows
// nothing of convergence copies the call into both sides of a branch.

PTXRT_DEVICE_INLINE void syncthreads() { asm volatile("barrier.sync 0;" ::: "memory"); }

/// A barrier that counts the threads in which the predicate holds.
PTXRT_DEVICE_INLINE uint32_t syncthreads_count(bool predicate) {
  uint32_t count = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }"
               : "=r"(count)
               : "r"(predicate ? 1 : 0)
               : "memory");
  return count;
}

PTXRT_DEVICE_INLINE bool syncthreads_or(bool predicate) {
  uint32_t any = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; barrier.red.or.pred p, 0, p; "
               "selp.s32 %0, 1, 0, p; }"
               : "=r"(any)
               : "r"(predicate ? 1 : 0)
               : "memory");
  return any != 0;
}

PTXRT_DEVICE_INLINE bool syncthreads_and(bool predicate) { return !syncthreads_or(!predicate); }

PTXRT_DEVICE_INLINE bool is_global(const volatile void *pointer) {
  return detail::ptx::in_global(const_cast<const void *>(pointer));
}
PTXRT_DEVICE_INLINE bool is_shared(const volatile void *pointer) {
  return detail::ptx::in_shared(const_cast<const void *>(pointer));
}
PTXRT_DEVICE_INLINE bool is_constant(const volatile void *pointer) {
  return detail::ptx::in_constant(const_cast<const void *>(pointer));
}
PTXRT_DEVICE_INLINE bool is_local(const volatile void *pointer) {
  return detail::ptx::in_local(const_cast<const void *>(pointer));
}

/// Sleeps for anything from no time to twice as long, and for at most about a millisecond.
PTXRT_DEVICE_INLINE void sleep_ns(uint32_t nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds) : "memory");
}

// No memory access moves across a reading of the time, so what lies between two is what is timed.

/// This SM's cycle counter, which wraps around.
PTXRT_DEVICE_INLINE uint32_t clock32() {
  uint32_t cycles = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles)::"memory");
  return cycles;
}

PTXRT_DEVICE_INLINE uint64_t clock64() {
  uint64_t cycles = 0;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory");
  return cycles;
}

/// The timer that all SMs share. Its resolution depends on the GPU.
PTXRT_DEVICE_INLINE uint64_t time_ns() {
  uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds)::"memory");
  return nanoseconds;
}

/// Ends this thread alone, without running destructors. It is no failure.
[[noreturn]] PTXRT_DEVICE_INLINE void exit_thread() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

/// Ends the kernel with an error.
[[noreturn]] PTXRT_DEVICE_INLINE void trap() {
  // This thread's last commit word must reach the host before the context dies.
  fence<order::acq_rel, scope::system>();
  detail::ptx::trap();
}

} // namespace ptxrt

#endif
