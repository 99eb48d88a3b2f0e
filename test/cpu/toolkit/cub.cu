// The toolkit's CUB, from clang and from nvcc, agrees with the host and is clean under the checks.
// Compiling it is slow, so each algorithm gets only some of the types and block sizes.
// REQUIRES: nvcc
// RUN: %python %S/Inputs/check_tiles.py --ptxrt %ptxrt --nvcc %nvcc --scratch %t %s
#include "Inputs/cub_block.hpp"
#include "Inputs/cub_movement.hpp"
#include "Inputs/cub_warp.hpp"

using namespace cub;

template __global__ void block_reduce<pair, 50, BLOCK_REDUCE_RAKING>();
template __global__ void block_reduce<int, 64, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>();
template __global__ void block_reduce<__half, 50, BLOCK_REDUCE_WARP_REDUCTIONS>();
template __global__ void block_scan<double, 50, BLOCK_SCAN_RAKING>();
template __global__ void block_scan<u8, 64, BLOCK_SCAN_RAKING_MEMOIZE>();
template __global__ void block_scan<pair, 64, BLOCK_SCAN_WARP_SCANS>();
template __global__ void block_radix_sort<__half, 50, 4, true>();
template __global__ void block_rank<64, BlockRadixRankMatch<64, 5, false>>();
template __global__ void block_merge_sort<pair, 64>();
template __global__ void block_histogram<64, BLOCK_HISTO_SORT>();
template __global__ void block_histogram<50, BLOCK_HISTO_ATOMIC>();
template __global__ void block_neighbours<short, 50>();
template __global__ void block_decode<i64, 50>();

template __global__ void block_copy<short, 50, BLOCK_LOAD_VECTORIZE, BLOCK_STORE_TRANSPOSE>();
template __global__ void block_copy<float, 50, BLOCK_LOAD_TRANSPOSE, BLOCK_STORE_VECTORIZE>();
template __global__ void
block_copy<int, 64, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>();
template __global__ void block_exchange<pair, 50, false>();
template __global__ void block_shuffle<double, 50>();
template __global__ void warp_copy<i64, 8, WARP_LOAD_TRANSPOSE, WARP_STORE_TRANSPOSE>();
template __global__ void warp_exchange<int, 4, WARP_EXCHANGE_SHUFFLE, 4>();

template __global__ void warp_reduce<unsigned, 32>();
template __global__ void warp_reduce<pair, 8>();
template __global__ void warp_reduce<float, 7>();
template __global__ void warp_scan<i64, 32>();
template __global__ void warp_scan<__half, 16>();
template __global__ void warp_scan<int, 7>();
template __global__ void warp_merge_sort<float, 8>();
