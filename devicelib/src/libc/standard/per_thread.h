/* PTX has no thread-local storage, so a variable of each thread is an array in shared memory. A
   table in global memory would need a place for each thread of the largest grid. */
#pragma once

#include <ptxrt/ptxrt.h>

enum { max_block_size = 1024 };

#define PER_THREAD(type, name)                                                                     \
  static PTXRT_SHARED type name[max_block_size] __attribute__((loader_uninitialized))

static inline unsigned thread_in_block(void) {
  const unsigned row =
      __nvvm_read_ptx_sreg_tid_z() * __nvvm_read_ptx_sreg_ntid_y() + __nvvm_read_ptx_sreg_tid_y();
  return row * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
}
