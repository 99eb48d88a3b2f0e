// With no option, a free of anything but a live block fails the kernel and names the address.
// RUN: %ptxrt compile %kernel -o %t.ptx
// RUN: %python %S/Inputs/check_bad_frees.py %run %t.ptx --heap 64M

// Each kernel prints the address that it is about to misuse. The heap's pages have 64 KiB.
__device__ char *volatile blocks[32];
__device__ unsigned arrivals;

__device__ void take(size_t size, int count) {
  for (int i = 0; i < count; ++i) {
    blocks[i] = static_cast<char *>(malloc(size));
    assert(blocks[i] != nullptr);
  }
}

__device__ char *shown(char *block) {
  printf("%p\n", block);
  return block;
}

/// Its neighbours stay live.
PTXRT_KERNEL void twice(size_t size) {
  take(size, 16);
  free(shown(blocks[5]));
  free(blocks[5]);
}

/// The frees in between empty its slab.
PTXRT_KERNEL void twice_after_all(size_t size) {
  take(size, 16);
  for (int i = 0; i < 16; ++i) {
    free(blocks[i]);
  }
  free(shown(blocks[5]));
}

PTXRT_KERNEL void inner(size_t size) {
  take(size, 2);
  free(shown(blocks[0] + size / 2));
}

PTXRT_KERNEL void never_handed_out(size_t size) {
  take(size, 1);
  free(shown(blocks[0] + size));
}

PTXRT_KERNEL void realloc_freed(size_t size) {
  take(size, 2);
  free(shown(blocks[0]));
  blocks[0] = static_cast<char *>(realloc(blocks[0], size));
}

PTXRT_KERNEL void realloc_inner(size_t size) {
  take(size, 1);
  blocks[0] = static_cast<char *>(realloc(shown(blocks[0] + 8), size - 8));
}

/// All 32 lanes free blocks of one slab, and lane 20 has lane 7's.
PTXRT_KERNEL void two_lanes(size_t size) {
  blocks[threadIdx.x] = static_cast<char *>(malloc(size));
  __syncthreads();
  if (threadIdx.x == 0) {
    shown(blocks[7]);
  }
  __syncthreads();
  free(blocks[threadIdx.x == 20 ? 7 : threadIdx.x]);
}

/// The lane that frees for its group must name the block that was freed twice, and not its own.
PTXRT_KERNEL void one_lane_again(size_t size) {
  blocks[threadIdx.x] = static_cast<char *>(malloc(size));
  __syncthreads();
  if (threadIdx.x == 0) {
    free(shown(blocks[9]));
  }
  __syncthreads();
  free(blocks[threadIdx.x]);
}

/// Two blocks free at the same moment.
PTXRT_KERNEL void two_warps(size_t size) {
  if (blockIdx.x == 0) {
    take(size, 1);
    shown(blocks[0]);
  }
  __threadfence();
  for (atomicAdd(&arrivals, 1); atomicAdd(&arrivals, 0) < 2;) {
  }
  __threadfence();
  free(blocks[0]);
}
