// Kernels for CUB's warp algorithms that compute.
#pragma once

#include "tile.hpp"

#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

/// CUB puts several logical warps in a warp only if their width is a power of two.
template <int Width> constexpr int threads_for = 32 % Width == 0 ? 64 : Width;

template <class T, int Width> __global__ __launch_bounds__(threads_for<Width>) void warp_reduce() {
  using algorithm = cub::WarpReduce<T, Width>;
  __shared__ typename algorithm::TempStorage storage[3][threads_for<Width> / Width];
  const tile<T, Width> x;
  T item[1];
  x.load(item, x.valid);
  x.expect_first("[total(x[:valid])]", algorithm(storage[0][x.group]).Sum(item[0], x.valid));
  x.expect_first("[total(x)]", algorithm(storage[1][x.group]).Sum(x[x.lane]));
  const bool is_head = x.lane % 3 == 0;
  const T sum = algorithm(storage[2][x.group]).HeadSegmentedReduce(x[x.lane], is_head, add());
  if (is_head) {
    x.expect_at("[total(x[i:i + 3]) for i in range(0, width, 3)]", x.lane / 3, sum);
  }
}

template <class T, int Width> __global__ __launch_bounds__(threads_for<Width>) void warp_scan() {
  using algorithm = cub::WarpScan<T, Width>;
  __shared__ typename algorithm::TempStorage storage[3][threads_for<Width> / Width];
  const tile<T, Width> x;
  T sum, all;
  algorithm(storage[0][x.group]).InclusiveSum(x[x.lane], sum, all);
  x.expect_each("scan(x)", sum);
  x.expect_each("[total(x)] * width", all);
  algorithm(storage[1][x.group]).ExclusiveScan(x[x.lane], sum, x[1], add());
  x.expect_each("scan([x[1]] + x[:-1])", sum);
  x.expect_each("[x[2]] * width", algorithm(storage[2][x.group]).Broadcast(x[x.lane], 2));
}

template <class T, int Width> __global__ __launch_bounds__(64) void warp_merge_sort() {
  using algorithm = cub::WarpMergeSort<T, 2, Width, int>;
  __shared__ typename algorithm::TempStorage storage[64 / Width];
  const tile<T, Width, 2> x;
  T keys[2];
  int origins[] = {x.lane * 2, x.lane * 2 + 1};
  x.load(keys);
  algorithm(storage[x.group]).StableSort(keys, origins, less());
  x.expect_blocked("sort(x)", keys);
  x.expect_blocked("order(x)", origins);
}
