// Each index function returns its own axis.
// RUN: %run %kernel --grid 4,3,2 --block 5,7,3 > %t
// RUN: %expect-lines unordered %t "(f'{x} {y} {z} / {i} {j} {k} / 5 7 3 / 4 3 2' \
// RUN:   for x, y, z, i, j, k in product(*map(range, (5, 7, 3, 4, 3, 2))))"
PTXRT_KERNEL void indices() {
  printf("%u %u %u / %u %u %u / %u %u %u / %u %u %u\n", ptxrt_thread_idx_x(), ptxrt_thread_idx_y(),
         ptxrt_thread_idx_z(), ptxrt_block_idx_x(), ptxrt_block_idx_y(), ptxrt_block_idx_z(),
         ptxrt_block_dim_x(), ptxrt_block_dim_y(), ptxrt_block_dim_z(), ptxrt_grid_dim_x(),
         ptxrt_grid_dim_y(), ptxrt_grid_dim_z());
}
