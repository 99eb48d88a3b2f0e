// Kernels for CUB's block algorithms that compute.
#pragma once

#include "tile.hpp"

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_scan.cuh>

template <class T, int Threads, cub::BlockReduceAlgorithm Algorithm>
__global__ __launch_bounds__(Threads) void block_reduce() {
  using algorithm = cub::BlockReduce<T, Threads, Algorithm>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads> x;
  // The partial tile comes first, while the storage is uninitialised.
  T item[1];
  x.load(item, x.valid);
  x.expect_first("[total(x[:valid])]", algorithm(storage).Sum(item[0], x.valid));
  __syncthreads();
  x.expect_first("[total(x)]", algorithm(storage).Reduce(x[x.lane], add()));
}

template <class T, int Threads, cub::BlockScanAlgorithm Algorithm>
__global__ __launch_bounds__(Threads) void block_scan() {
  using algorithm = cub::BlockScan<T, Threads, Algorithm>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 2> x;
  T items[2], sums[2], all;
  x.load(items);
  algorithm(storage).InclusiveScan(items, sums, add(), all);
  x.expect_blocked("scan(x)", sums);
  x.expect_each("[total(x)] * width", all);
  __syncthreads();
  algorithm(storage).ExclusiveScan(items, sums, x[5], add());
  x.expect_blocked("scan([x[5]] + x[:-1])", sums);
}

template <class T, int Threads, int Bits = 4, bool Descending = false>
__global__ __launch_bounds__(Threads) void block_radix_sort() {
  using algorithm = cub::BlockRadixSort<T, Threads, 2, int, Bits>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 2> x;
  T keys[2];
  int origins[] = {x.lane * 2, x.lane * 2 + 1};
  x.load(keys);
  if constexpr (Descending) {
    algorithm(storage).SortDescendingBlockedToStriped(keys, origins);
    x.expect_striped("sort(x)[::-1]", keys);
    x.expect_striped("order([-v for v in x])", origins);
  } else {
    algorithm(storage).Sort(keys, origins);
    x.expect_blocked("sort(x)", keys);
    x.expect_blocked("order(x)", origins);
  }
}

/// The ranking of the device-wide sort, which finds the lanes with equal digits.
template <int Threads, class Algorithm> __global__ __launch_bounds__(Threads) void block_rank() {
  __shared__ typename Algorithm::TempStorage storage;
  const tile<unsigned, Threads> x;
  unsigned keys[1];
  int ranks[1];
  x.load(keys);
  Algorithm(storage).RankKeys(keys, ranks, cub::BFEDigitExtractor<unsigned>(3, 5));
  x.expect_blocked("order(order([v >> 3 & 31 for v in x]))", ranks);
}

template <class T, int Threads> __global__ __launch_bounds__(Threads) void block_merge_sort() {
  using algorithm = cub::BlockMergeSort<T, Threads, 3>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 3> x;
  T largest = x[0];
  for (int i = 1; i < x.size; ++i) {
    largest = largest < x[i] ? x[i] : largest;
  }
  // CUB compares the keys past the valid ones too, so they must be initialised.
  T keys[3];
  x.load(keys);
  algorithm(storage).StableSort(keys, less(), x.valid, largest);
  x.expect_blocked("sort(x[:valid])", keys, x.valid);
}

template <int Threads, cub::BlockHistogramAlgorithm Algorithm>
__global__ __launch_bounds__(Threads) void block_histogram() {
  using algorithm = cub::BlockHistogram<u8, Threads, 3, 256, Algorithm>;
  __shared__ typename algorithm::TempStorage storage;
  __shared__ unsigned counts[256];
  const tile<u8, Threads, 3> x;
  u8 items[3];
  x.load(items);
  algorithm(storage).Histogram(items, counts);
  __syncthreads();
  for (int bin = x.lane; bin < 256; bin += Threads) {
    x.expect_at("map(x.count, range(256))", bin, counts[bin]);
  }
}

template <class T, int Threads> __global__ __launch_bounds__(Threads) void block_neighbours() {
  using flags = cub::BlockDiscontinuity<T, Threads>;
  using differences = cub::BlockAdjacentDifference<T, Threads>;
  __shared__ typename flags::TempStorage flag_storage;
  __shared__ typename differences::TempStorage left_storage, right_storage;
  const tile<T, Threads, 2> x;
  T items[2], results[2];
  int heads[2], tails[2];
  x.load(items);
  flags(flag_storage).FlagHeadsAndTails(heads, tails, items, less());
  x.expect_blocked("[1] + [a < b for a, b in pairs(x)]", heads);
  x.expect_blocked("[a < b for a, b in pairs(x)] + [1]", tails);

  const auto minus = [](T a, T b) -> T { return a - b; };
  differences(right_storage).SubtractRight(items, results, minus);
  x.expect_blocked("[wrap(a - b) for a, b in pairs(x)] + x[-1:]", results);
  T partial[2];
  x.load(partial, x.valid);
  differences(left_storage).SubtractLeftPartialTile(partial, results, minus, x.valid);
  x.expect_blocked("x[:1] + [wrap(b - a) for a, b in pairs(x[:valid])]", results, x.valid);
}

template <class T, int Threads> __global__ __launch_bounds__(Threads) void block_decode() {
  using algorithm = cub::BlockRunLengthDecode<T, Threads, 2, 3>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 2> x;
  T values[2];
  x.load(values);
  int lengths[] = {x.lane * 2 % 5 + 1, (x.lane * 2 + 1) % 5 + 1};
  unsigned count = 0;
  algorithm decoder(storage, values, lengths, count);
  for (unsigned start = 0; start < count; start += Threads * 3) {
    T decoded[3];
    decoder.RunLengthDecode(decoded, start);
    for (unsigned i = 0, index = start + x.lane * 3; i < 3 && index < count; ++i, ++index) {
      x.expect_at("[v for i, v in enumerate(x) for _ in range(i % 5 + 1)]", index, decoded[i]);
    }
  }
}
