// This source has no cluster and no bulk copy, but for sm_90 nvcc emits the instructions of both.
// REQUIRES: nvcc
// RUN: %ptxrt compile %s --compiler nvcc --arch sm_90 -o %t.ptx
// RUN: grep -q barrier.cluster %t.ptx && grep -q cp.async.bulk %t.ptx
// DEFINE: %{reverses} = %python %S/../execution/Inputs/every_engine.py --scratch %t.out \
// DEFINE:   --engines quick --words 64 --model '63 - i' %ptxrt %t.ptx --block 64
// RUN: %{reverses}
// RUN: %{reverses} --check --seed 1
#include <cooperative_groups.h>
#include <cuda/barrier>

namespace cg = cooperative_groups;

/// Not inlined, so that the group may be of any kind.
__device__ __noinline__ void wait_for(cg::thread_group group) { group.sync(); }

__global__ void reverse(int *words) {
  __shared__ __align__(16) int staged[64];
  __shared__ uint64_t storage;
  auto &copied = reinterpret_cast<cuda::barrier<cuda::thread_scope_block> &>(storage);
  const cg::thread_block block = cg::this_thread_block();
  if (block.thread_rank() == 0) {
    init(&copied, block.size());
  }
  words[block.thread_rank()] = block.thread_rank();
  wait_for(cg::tiled_partition(block, 4));
  wait_for(block);
  cuda::memcpy_async(block, staged, words, cuda::aligned_size_t<16>(sizeof staged), copied);
  copied.arrive_and_wait();
  words[block.thread_rank()] = staged[63 - block.thread_rank()];
}
