// A launch of more than 2^32 threads takes the CPU device a minute, so it runs only the last block.
// RUN: %run %kernel --grid 1 --block 1024 --arg u32:4194304 | FileCheck %s --match-full-lines
// RUN: %if gpu %{ %run %kernel --grid 4194305 --block 1024 --arg u32:0 | FileCheck %s --match-full-lines %}
// CHECK: 4294968319 (4294968319, 0, 0) 4294968319 of 4294968320; 4294968319 8589936639
#include <ptxrt/ptxrt.hpp>

PTXRT_KERNEL void last_thread(uint32_t skipped_blocks) {
  auto thread = ptxrt::thread_context::current();
  thread.block_idx.x += skipped_blocks;
  thread.grid_dim.x += skipped_blocks;
  if (thread.block_idx.x + 1 == thread.grid_dim.x && thread.thread_idx.x == 1023) {
    ptxrt::print("{} {} {} of {};", thread.global_thread_id(), thread.global_thread_id_3d(),
                 thread.linear_thread_id(), thread.thread_count());
    for (const int64_t index : ptxrt::grid_stride(10'000'000'000, thread)) {
      ptxrt::print(" {}", index);
    }
    ptxrt::println();
  }
}
