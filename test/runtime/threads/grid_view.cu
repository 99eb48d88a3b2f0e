// A grid is filled, copied through every layout and linearizer, and printed.
// DEFINE: %{check} = --kernel fill --kernel to_last --kernel to_tiled --kernel to_morton --kernel show \
// DEFINE:   --grid 9 --block 64 --arg zeros:u8:65536 --arg i32:9 --arg i32:5 --arg i32:3 > %t && \
// DEFINE:   %expect-lines unordered %t "(f'({x}, {y}, {z}) {x + 10 * y} [{x}, {y}, {z / 2:g}] {-z}' for x, y, z in product(range(9), range(5), range(3)))"
// RUN: %run %kernel %{check}
// RUN: %run %kernel{-O0} %{check}
#include <ptxrt/ptxrt.hpp>

using namespace ptxrt;
using cell = aggregate<short, float[3], int>;

/// Each stage has its own quarter of the memory.
struct stages {
  __device__ stages(char *memory, key<3> shape)
      : first(memory, shape), last(memory + 16384, shape), tiles(memory + 32768, shape),
        curve(memory + 49152, shape) {}

  grid_view<3, cell> first;
  grid_view<3, cell, struct_of_arrays, last_axis_fastest> last;
  grid_view<3, cell, array_of_structs, tiled<4, 3, 2>> tiles;
  grid_view<3, cell, struct_of_arrays, morton> curve;
};

PTXRT_KERNEL void fill(char *memory, int nx, int ny, int nz) {
  auto first = stages(memory, {nx, ny, nz}).first;
  for (const int id : grid_stride(nx * ny * nz)) {
    const int x = id % nx;
    const int y = id / nx % ny;
    const int z = id / nx / ny;
    first.set(id, {static_cast<short>(x + 10 * y), {1.0F * x, 1.0F * y, z / 2.0F}, -z});
  }
}

/// The launch has more blocks than any of these boxes needs, and the spare ones have no key.
template <class View> __device__ optional_key<3> key_in(const View &view) {
  const box_launch<3> box = view.launch_for_all(64);
  return threadIdx.x < box.block.x ? box.current_key() : optional_key<3>();
}

PTXRT_KERNEL void to_last(char *memory, int nx, int ny, int nz) {
  stages all(memory, {nx, ny, nz});
  if (const auto at = key_in(all.last)) {
    all.last.set(*at, all.first, *at);
  }
}

PTXRT_KERNEL void to_tiled(char *memory, int nx, int ny, int nz) {
  stages all(memory, {nx, ny, nz});
  if (const auto at = key_in(all.tiles)) {
    all.tiles.element(*at) = all.last.element(*at);
  }
}

PTXRT_KERNEL void to_morton(char *memory, int nx, int ny, int nz) {
  stages all(memory, {nx, ny, nz});
  if (const auto at = key_in(all.curve)) {
    all.curve.set<0, 2>(*at, all.tiles, *at);
    all.curve.get<1>(*at) = all.tiles.get<1>(*at);
  }
}

PTXRT_KERNEL void show(char *memory, int nx, int ny, int nz) {
  const auto curve = stages(memory, {nx, ny, nz}).curve;
  if (const auto at = key_in(curve)) {
    println("{} {} {} {}", *at, curve.get<0>(*at), curve.get<1>(*at), curve.get<2>(*at));
  }
}
