#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/thread.hpp>

PTXRT_INLINE_API uint32_t ptxrt_thread_idx_x() { return ptxrt::thread_idx(0); }
PTXRT_INLINE_API uint32_t ptxrt_thread_idx_y() { return ptxrt::thread_idx(1); }
PTXRT_INLINE_API uint32_t ptxrt_thread_idx_z() { return ptxrt::thread_idx(2); }

PTXRT_INLINE_API uint32_t ptxrt_block_idx_x() { return ptxrt::block_idx(0); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx_y() { return ptxrt::block_idx(1); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx_z() { return ptxrt::block_idx(2); }

PTXRT_INLINE_API uint32_t ptxrt_block_dim_x() { return ptxrt::block_dim(0); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim_y() { return ptxrt::block_dim(1); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim_z() { return ptxrt::block_dim(2); }

PTXRT_INLINE_API uint32_t ptxrt_grid_dim_x() { return ptxrt::grid_dim(0); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim_y() { return ptxrt::grid_dim(1); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim_z() { return ptxrt::grid_dim(2); }

PTXRT_INLINE_API uint32_t ptxrt_thread_idx(int axis) { return ptxrt::thread_idx(axis); }
PTXRT_INLINE_API uint32_t ptxrt_block_idx(int axis) { return ptxrt::block_idx(axis); }
PTXRT_INLINE_API uint32_t ptxrt_block_dim(int axis) { return ptxrt::block_dim(axis); }
PTXRT_INLINE_API uint32_t ptxrt_grid_dim(int axis) { return ptxrt::grid_dim(axis); }
