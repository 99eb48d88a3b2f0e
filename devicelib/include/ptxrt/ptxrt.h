/* The device C ABI, for CUDA C++ and for plain C. ptxrt.bc and ptxrt-driver.bc both define it. */
#ifndef PTXRT_PTXRT_H
#define PTXRT_PTXRT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__CUDA__) || defined(__CUDACC__)
#define PTXRT_DEVICE __attribute__((device))
#define PTXRT_KERNEL extern "C" __attribute__((global))
#elif defined(__cplusplus)
#define PTXRT_DEVICE
#define PTXRT_KERNEL extern "C" __attribute__((nvptx_kernel))
#else
#define PTXRT_DEVICE
#define PTXRT_KERNEL __attribute__((nvptx_kernel))
#endif

/* Address-space qualifiers, by PTX's names. Only clang has them. A plain pointer is generic. */
#ifdef __clang__
#define PTXRT_GLOBAL __attribute__((address_space(1)))
#define PTXRT_SHARED __attribute__((address_space(3)))
#define PTXRT_CONSTANT __attribute__((address_space(4)))
#define PTXRT_LOCAL __attribute__((address_space(5)))
#endif

#define PTXRT_FULL_MASK 0xFFFFFFFFU

/* Orders and scopes, with the values of clang's __ATOMIC_ and __MEMORY_SCOPE_ constants. An order
   that is unknown or does not suit the operation acts as SEQ_CST, and an unknown scope as SYSTEM.
 */
#define PTXRT_ORDER_RELAXED 0
#define PTXRT_ORDER_ACQUIRE 2
#define PTXRT_ORDER_RELEASE 3
#define PTXRT_ORDER_ACQ_REL 4
#define PTXRT_ORDER_SEQ_CST 5
#define PTXRT_SCOPE_SYSTEM 0
#define PTXRT_SCOPE_DEVICE 1
#define PTXRT_SCOPE_BLOCK 2

/* A typed function's name ends in one of these suffixes, as in ptxrt_shuffle_f32. */
#define PTXRT_EACH_INTEGER(X) X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t)
#define PTXRT_EACH_NUMBER(X) PTXRT_EACH_INTEGER(X) X(f32, float) X(f64, double)

#ifdef __cplusplus
extern "C" {
#endif

PTXRT_DEVICE uint32_t ptxrt_thread_idx_x(void);
PTXRT_DEVICE uint32_t ptxrt_thread_idx_y(void);
PTXRT_DEVICE uint32_t ptxrt_thread_idx_z(void);
PTXRT_DEVICE uint32_t ptxrt_block_idx_x(void);
PTXRT_DEVICE uint32_t ptxrt_block_idx_y(void);
PTXRT_DEVICE uint32_t ptxrt_block_idx_z(void);
PTXRT_DEVICE uint32_t ptxrt_block_dim_x(void);
PTXRT_DEVICE uint32_t ptxrt_block_dim_y(void);
PTXRT_DEVICE uint32_t ptxrt_block_dim_z(void);
PTXRT_DEVICE uint32_t ptxrt_grid_dim_x(void);
PTXRT_DEVICE uint32_t ptxrt_grid_dim_y(void);
PTXRT_DEVICE uint32_t ptxrt_grid_dim_z(void);

/* The same by axis, where x is 0. Any other axis has index 0 and extent 1. */
PTXRT_DEVICE uint32_t ptxrt_thread_idx(int axis);
PTXRT_DEVICE uint32_t ptxrt_block_idx(int axis);
PTXRT_DEVICE uint32_t ptxrt_block_dim(int axis);
PTXRT_DEVICE uint32_t ptxrt_grid_dim(int axis);

/* Block barriers. Threads may reach one through different copies of the call. */
PTXRT_DEVICE void ptxrt_syncthreads(void);
/* The number of threads whose predicate is not zero. */
PTXRT_DEVICE int ptxrt_syncthreads_count(int predicate);
/* 1 if the predicate holds in every thread, else 0. */
PTXRT_DEVICE int ptxrt_syncthreads_and(int predicate);
/* 1 if the predicate holds in any thread, else 0. */
PTXRT_DEVICE int ptxrt_syncthreads_or(int predicate);

PTXRT_DEVICE uint32_t ptxrt_lane_id(void);
PTXRT_DEVICE uint32_t ptxrt_lane_count(void);
/* The warp's index in its block. */
PTXRT_DEVICE uint32_t ptxrt_warp_id(void);
/* Where the warp runs just now: its place in an SM, and that SM, which is below the limit. */
PTXRT_DEVICE uint32_t ptxrt_warp_slot(void);
PTXRT_DEVICE uint32_t ptxrt_sm_id(void);
PTXRT_DEVICE uint32_t ptxrt_sm_id_limit(void);

/* The lanes that happen to be here together. Calling this does not make lanes converge. */
PTXRT_DEVICE uint32_t ptxrt_active_mask(void);
/* The lanes that this warp was launched with. A block's last warp may have fewer than 32. */
PTXRT_DEVICE uint32_t ptxrt_warp_mask(void);
PTXRT_DEVICE uint32_t ptxrt_first_lane(uint32_t mask);
PTXRT_DEVICE uint32_t ptxrt_last_lane(uint32_t mask);
PTXRT_DEVICE int ptxrt_is_first_lane(uint32_t mask);
/* The number of lanes in the mask that are below this one. */
PTXRT_DEVICE uint32_t ptxrt_lane_rank(uint32_t mask);

/* Warp collectives. The mask names exactly the lanes that make the call, and all pass the same.
   Only ptxrt_syncwarp orders memory. */
PTXRT_DEVICE void ptxrt_syncwarp(uint32_t mask);
PTXRT_DEVICE uint32_t ptxrt_ballot(uint32_t mask, int predicate);
PTXRT_DEVICE int ptxrt_warp_any(uint32_t mask, int predicate);
PTXRT_DEVICE int ptxrt_warp_all(uint32_t mask, int predicate);

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */

/* `width` is a power of two up to 32. A lane whose source is outside the mask keeps its value. */
#define PTXRT_DECLARE(t, T)                                                                        \
  PTXRT_DEVICE T ptxrt_shuffle_##t(uint32_t mask, T value, uint32_t lane, uint32_t width);         \
  PTXRT_DEVICE T ptxrt_shuffle_up_##t(uint32_t mask, T value, uint32_t delta, uint32_t width);     \
  PTXRT_DEVICE T ptxrt_shuffle_down_##t(uint32_t mask, T value, uint32_t delta, uint32_t width);   \
  PTXRT_DEVICE T ptxrt_shuffle_xor_##t(uint32_t mask, T value, uint32_t bits, uint32_t width);     \
  PTXRT_DEVICE T ptxrt_read_first_lane_##t(uint32_t mask, T value);                                \
  PTXRT_DEVICE uint32_t ptxrt_match_any_##t(uint32_t mask, T value);                               \
  PTXRT_DEVICE int ptxrt_match_all_##t(uint32_t mask, T value);
PTXRT_EACH_NUMBER(PTXRT_DECLARE)
#undef PTXRT_DECLARE

/* Atomics return the value that they found. */
PTXRT_DEVICE void ptxrt_fence(int order, int scope);
#define PTXRT_DECLARE(t, T)                                                                        \
  PTXRT_DEVICE T ptxrt_atomic_load_##t(const T *address, int order, int scope);                    \
  PTXRT_DEVICE void ptxrt_atomic_store_##t(T *address, T value, int order, int scope);             \
  PTXRT_DEVICE T ptxrt_atomic_exchange_##t(T *address, T value, int order, int scope);             \
  PTXRT_DEVICE T ptxrt_atomic_cas_##t(T *address, T expected, T desired, int order, int scope);    \
  PTXRT_DEVICE T ptxrt_atomic_sub_##t(T *address, T value, int order, int scope);
PTXRT_EACH_NUMBER(PTXRT_DECLARE)
#undef PTXRT_DECLARE

/* Each operation has an atomic, a reduction and two scans, as in ptxrt_warp_reduce_add_f32. An
   exclusive scan gives the first lane the operation's identity. */
#define PTXRT_DECLARE(op_t, T)                                                                     \
  PTXRT_DEVICE T ptxrt_atomic_##op_t(T *address, T value, int order, int scope);                   \
  PTXRT_DEVICE T ptxrt_warp_reduce_##op_t(uint32_t mask, T value);                                 \
  PTXRT_DEVICE T ptxrt_warp_inclusive_scan_##op_t(uint32_t mask, T value);                         \
  PTXRT_DEVICE T ptxrt_warp_exclusive_scan_##op_t(uint32_t mask, T value);
#define PTXRT_ARITHMETIC(t, T)                                                                     \
  PTXRT_DECLARE(add_##t, T) PTXRT_DECLARE(min_##t, T) PTXRT_DECLARE(max_##t, T)
#define PTXRT_BITWISE(t, T)                                                                        \
  PTXRT_DECLARE(and_##t, T) PTXRT_DECLARE(or_##t, T) PTXRT_DECLARE(xor_##t, T)
PTXRT_EACH_NUMBER(PTXRT_ARITHMETIC)
PTXRT_EACH_INTEGER(PTXRT_BITWISE)
#undef PTXRT_BITWISE
#undef PTXRT_ARITHMETIC
#undef PTXRT_DECLARE

/* NOLINTEND(bugprone-macro-parentheses) */

/* Which address space a generic pointer is in. */
PTXRT_DEVICE int ptxrt_is_global(const void *pointer);
PTXRT_DEVICE int ptxrt_is_shared(const void *pointer);
PTXRT_DEVICE int ptxrt_is_constant(const void *pointer);
PTXRT_DEVICE int ptxrt_is_local(const void *pointer);

/* Sleeps for anything from no time to twice as long, and for at most about a millisecond. */
PTXRT_DEVICE void ptxrt_sleep_ns(uint32_t nanoseconds);
/* The cycle counter of this SM, and the device's timer. */
PTXRT_DEVICE uint32_t ptxrt_clock32(void);
PTXRT_DEVICE uint64_t ptxrt_clock64(void);
PTXRT_DEVICE uint64_t ptxrt_time_ns(void);

/* Ends this thread alone, and is no failure. */
PTXRT_DEVICE __attribute__((noreturn)) void ptxrt_exit_thread(void);
PTXRT_DEVICE __attribute__((noreturn)) void ptxrt_trap(void);
PTXRT_DEVICE __attribute__((noreturn)) void ptxrt_assert_fail(const char *expr, const char *file,
                                                              uint32_t line, const char *function);

/* `packed` is laid out like a struct of the promoted arguments, and is null when there are none.
   Returns the number of arguments read, or -1 for a null format. */
PTXRT_DEVICE int ptxrt_vprintf(const char *format, const void *packed);

/* Blocks are 16-byte aligned. A size of zero, or one that cannot be met, gives null. */
PTXRT_DEVICE void *ptxrt_malloc(size_t size);
PTXRT_DEVICE void ptxrt_free(void *block);
PTXRT_DEVICE void *ptxrt_calloc(size_t count, size_t size);
/* A size of zero frees the block. On failure the block is kept and the result is null. */
PTXRT_DEVICE void *ptxrt_realloc(void *block, size_t size);
/* The alignment must be a power of two; the size need not be a multiple of it. */
PTXRT_DEVICE void *ptxrt_aligned_alloc(size_t alignment, size_t size);

#ifdef __cplusplus
}
#endif

#endif
