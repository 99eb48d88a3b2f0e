// Kernels for CUB's block and warp algorithms that only move items.
#pragma once

#include "tile.hpp"

#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_store.cuh>

template <class T> __device__ __align__(16) T global_items[2][2048];

/// Copies a partial tile, whose other items are uninitialised, and then a full one.
template <class T, int Threads, int Width, class Load, class Store, bool Striped>
__device__ void copy_tiles() {
  __shared__ typename Load::TempStorage load_storage[Threads / Width];
  __shared__ typename Store::TempStorage store_storage[Threads / Width];
  const tile<T, Width, 4> x;
  T *const source = global_items<T>[0] + x.group * x.size;
  T *const target = global_items<T>[1] + x.group * x.size;
  for (int i = x.lane; i < x.size; i += Width) {
    source[i] = x[i];
    target[i] = x[0];
  }
  __syncthreads();

  T items[4];
  Load(load_storage[x.group]).Load(source, items, x.valid);
  Store(store_storage[x.group]).Store(target, items, x.valid);
  __syncthreads();
  for (int i = x.lane; i < x.size; i += Width) {
    x.expect_at("x[:valid] + x[:1] * (len(x) - valid)", i, target[i]);
  }
  __syncthreads();

  Load(load_storage[x.group]).Load(source, items);
  Striped ? x.expect_striped("x", items) : x.expect_blocked("x", items);
  Store(store_storage[x.group]).Store(target, items);
  __syncthreads();
  for (int i = x.lane; i < x.size; i += Width) {
    x.expect_at("list(x)", i, target[i]);
  }
}

template <class T, int Threads, cub::BlockLoadAlgorithm Load, cub::BlockStoreAlgorithm Store>
__global__ __launch_bounds__(Threads) void block_copy() {
  copy_tiles<T, Threads, Threads, cub::BlockLoad<T, Threads, 4, Load>,
             cub::BlockStore<T, Threads, 4, Store>, Load == cub::BLOCK_LOAD_STRIPED>();
}

template <class T, int Width, cub::WarpLoadAlgorithm Load, cub::WarpStoreAlgorithm Store>
__global__ __launch_bounds__(64) void warp_copy() {
  copy_tiles<T, 64, Width, cub::WarpLoad<T, 4, Load, Width>, cub::WarpStore<T, 4, Store, Width>,
             Load == cub::WARP_LOAD_STRIPED>();
}

template <class T, int Threads, bool TimeSliced>
__global__ __launch_bounds__(Threads) void block_exchange() {
  using algorithm = cub::BlockExchange<T, Threads, 2, TimeSliced>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 2> x;
  T items[2];
  x.load(items);
  algorithm(storage).BlockedToStriped(items, items);
  x.expect_striped("x", items);
  __syncthreads();
  int ranks[] = {x.size - 1 - x.lane, Threads - 1 - x.lane};
  algorithm(storage).ScatterToBlocked(items, items, ranks);
  x.expect_blocked("x[::-1]", items);
}

template <class T, int Width, cub::WarpExchangeAlgorithm Algorithm, int Items>
__global__ __launch_bounds__(64) void warp_exchange() {
  using algorithm = cub::WarpExchange<T, Items, Width, Algorithm>;
  __shared__ typename algorithm::TempStorage storage[64 / Width];
  const tile<T, Width, Items> x;
  T items[Items], striped[Items];
  x.load(items);
  algorithm(storage[x.group]).BlockedToStriped(items, striped);
  x.expect_striped("x", striped);
}

template <class T, int Threads> __global__ __launch_bounds__(Threads) void block_shuffle() {
  using algorithm = cub::BlockShuffle<T, Threads>;
  __shared__ typename algorithm::TempStorage storage;
  const tile<T, Threads, 2> x;
  T items[2], moved[2], rotated;
  x.load(items);
  x.load(moved);
  algorithm(storage).Up(items, moved);
  x.expect_blocked("x[:1] + x[:-1]", moved);
  __syncthreads();
  algorithm(storage).Rotate(items[0], rotated, 7);
  x.expect_each("(x[14:] + x[:14])[::2]", rotated);
}
