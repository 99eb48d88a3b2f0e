// Kernels for cooperative groups.
#pragma once

#include "tile.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

/// Tiles that are wider than a warp use shared memory that the driver reserves.
template <class T, int Width> __global__ __launch_bounds__(128) void tiles() {
  const tile<T, Width> x;
  const auto group = cg::tiled_partition<Width>(cg::this_thread_block());
  const T own = x[group.thread_rank()];
  x.expect_each("[total(x)] * width", cg::reduce(group, own, cg::plus<T>()));
  x.expect_each("[max(x)] * width", cg::reduce(group, own, cg::greater<T>()));
  x.expect_each("scan(x)", cg::inclusive_scan(group, own));
  x.expect_each("[0] + scan(x[:-1])", cg::exclusive_scan(group, own));
  // In a tile of several warps, shfl trusts that the lanes left the last collective together.
  __syncwarp();
  x.expect_each("[x[3]] * width", group.shfl(own, 3));
  x.expect_each("[any(v < x[0] for v in x)] * width", group.any(own < x[0]));
  x.expect_each("[all(v <= x[0] for v in x)] * width", group.all(!(x[0] < own)));
  if constexpr (Width <= 32) {
    x.expect_each("x[:2] + x[:-2]", group.shfl_up(own, 2));
    x.expect_each("x[2:] + x[-2:]", group.shfl_down(own, 2));
    x.expect_each("[x[i ^ 3] for i in range(width)]", group.shfl_xor(own, 3));
    x.expect_each("[mask(v < x[1] for v in x)] * width", group.ballot(own < x[1]));
    x.expect_each("[mask(i % 3 == j % 3 for j in range(width)) for i in range(width)]",
                  group.match_any(x.lane % 3));
  }
}

template <class T> __global__ __launch_bounds__(128) void partitions() {
  const tile<T, 32> x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const T own = x[x.lane];
  const cg::coalesced_group labelled = cg::labeled_partition(warp, own & 3);
  x.expect_each("[sum(w % 4 == v % 4 for w in x) for v in x]", labelled.size());
  x.expect_each("[sum(w for w in x if w % 4 == v % 4) for v in x]",
                cg::reduce(labelled, own, cg::plus<T>()));
  x.expect_each("[sum(w for w in x[:i] if w % 4 == v % 4) for i, v in enumerate(x)]",
                cg::exclusive_scan(labelled, i64{own}));
  const cg::coalesced_group half = cg::binary_partition(warp, own < 0);
  x.expect_each("[min(w for w in x if (w < 0) == (v < 0)) for v in x]",
                cg::reduce(half, double(own), cg::less<double>()));
  x.expect_each("[next(w for w in x if (w < 0) == (v < 0)) for v in x]", half.shfl(own, 0));
}

/// Which lanes coalesce is open, but each group's leader counts for all its members.
template <class T> __global__ __launch_bounds__(128) void coalesced() {
  __shared__ int next_slot, sum, slots[128];
  if (threadIdx.x == 0) {
    next_slot = sum = 0;
  }
  const tile<T, 128> x;
  if (x[x.lane] % 3 == 0) {
    const cg::coalesced_group group = cg::coalesced_threads();
    const int first =
        cg::invoke_one_broadcast(group, [&] { return atomicAdd(&next_slot, group.size()); });
    slots[first + group.thread_rank()] = x[x.lane];
    const T part = cg::reduce(group, x[x.lane], cg::plus<T>());
    cg::invoke_one(group, [&] { atomicAdd(&sum, part); });
  }
  cg::this_thread_block().sync();
  x.expect_first("[sum(v for v in x if v % 3 == 0)]", sum);
  if (x.lane < next_slot) {
    int rank = 0;
    for (int i = 0; i < next_slot; ++i) {
      rank += slots[i] < slots[x.lane];
    }
    x.expect_at("sort(v for v in x if v % 3 == 0)", rank, slots[x.lane]);
  }
}

/// Each alignment takes another form of cp.async.
template <int Alignment> __global__ __launch_bounds__(128) void copy_async() {
  static __device__ __align__(16) int source[512];
  __shared__ __align__(16) int target[512];
  const tile<int, 128, 4> x;
  const cg::thread_block block = cg::this_thread_block();
  for (int i = x.lane; i < x.size; i += 128) {
    source[i] = x[i];
  }
  block.sync();
  const cuda::aligned_size_t<Alignment> half(sizeof target / 2);
  cg::memcpy_async(block, target, source + 256, half);
  cg::memcpy_async(block, target + 256, source, half);
  cg::wait_prior<1>(block);
  x.expect_each("x[256:][::-2]", target[255 - 2 * x.lane]);
  cg::wait(block);
  x.expect_each("x[:256][::-2]", target[511 - 2 * x.lane]);
}
