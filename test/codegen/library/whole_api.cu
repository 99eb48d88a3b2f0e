// ptxas accepts the whole API, for each runtime and on each architecture.
// REQUIRES: ptxas
// RUN: for arch in sm_75 sm_90 sm_120; do for flags in -O2 '-O0 -g' '--runtime driver'; do \
// RUN:   %compile --arch $arch $flags | %ptxas -arch=$arch --warning-as-error -o /dev/null - || exit 1; \
// RUN: done; %ptxas -c -arch=$arch "$(%ptxrt config --ptx)" -o /dev/null || exit 1; done

PTXRT_KERNEL void whole_api(void **blocks, size_t size) {
  printf("%u %u %u\n", ptxrt_thread_idx_x() + ptxrt_thread_idx_y() + ptxrt_thread_idx_z(),
         ptxrt_block_idx_x() + ptxrt_block_idx_y() + ptxrt_block_idx_z() + ptxrt_block_dim_x() +
             ptxrt_block_dim_y() + ptxrt_block_dim_z(),
         ptxrt_grid_dim_x() + ptxrt_grid_dim_y() + ptxrt_grid_dim_z());
  ptxrt_syncthreads();
  assert(ptxrt_syncthreads_count(1) + ptxrt_syncthreads_and(1) + ptxrt_syncthreads_or(1) != 0);
  blocks[0] = ptxrt_malloc(size);
  blocks[1] = ptxrt_calloc(size, 4);
  blocks[2] = ptxrt_realloc(blocks[2], size);
  blocks[3] = ptxrt_aligned_alloc(size, 64);
  blocks[4] = new int[size];
  ptxrt_free(blocks[5]);
}
