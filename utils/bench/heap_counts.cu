// The kernels of heap_counts.py. They use no atomic of their own while they are counted.
#include <ptxrt/detail/abi/state.hpp>

extern "C" __device__ ptxrt::abi::module_state ptxrt_state;

namespace {

struct node {
  node *next;
};

__device__ unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x45D9F3BU;
  x = (x ^ x >> 16) * 0x45D9F3BU;
  return x ^ x >> 16;
}

__device__ unsigned me() { return blockIdx.x * blockDim.x + threadIdx.x; }

} // namespace

__device__ unsigned long long totals[3]; ///< Bytes that were asked for and met, blocks, and frees.

// Every kernel takes a pointer for each thread, a size, and a second size.

PTXRT_KERNEL void take(void **blocks, size_t size, size_t /*other*/) {
  blocks[me()] = malloc(size);
  assert(blocks[me()] != nullptr);
}

PTXRT_KERNEL void give(void **blocks, size_t /*size*/, size_t /*other*/) { free(blocks[me()]); }

PTXRT_KERNEL void give_half(void **blocks, size_t /*size*/, size_t /*other*/) {
  if (mix(me()) % 2 == 0) {
    free(blocks[me()]);
  }
}

/// Only 15 of every 32 warps call it, so that the freed half is enough for them.
PTXRT_KERNEL void retake(void ** /*blocks*/, size_t size, size_t /*other*/) {
  if (me() / 32 % 32 < 15) {
    assert(malloc(size) != nullptr);
  }
}

// These three measure reuse by a full grid, with `take`. Each thread takes two blocks, and then
// frees a little over half of them, which it marks. `totals[1]` counts the marked blocks that were
// taken again.

constexpr unsigned freed_mark = 0x5EED;

PTXRT_KERNEL void take_two(node **blocks, size_t size, size_t /*other*/) {
  node *first = blocks[me()] = static_cast<node *>(malloc(size));
  first->next = static_cast<node *>(malloc(size));
  assert(first->next != nullptr);
}

PTXRT_KERNEL void give_marked(node **blocks, size_t /*size*/, size_t /*other*/) {
  node *const both[] = {blocks[me()], blocks[me()]->next};
  for (unsigned index = 0; index < 2; ++index) {
    if (mix(2 * me() + index) % 32 < 17) {
      reinterpret_cast<volatile unsigned *>(both[index])[2] = freed_mark;
      free(both[index]);
    }
  }
}

PTXRT_KERNEL void count_marked(unsigned **blocks, size_t /*size*/, size_t /*other*/) {
  if (blocks[me()][2] == freed_mark) {
    atomicAdd(&totals[1], 1);
  }
}

/// Takes and frees `rounds` blocks. Warps keep them for different times, and so fall out of step.
PTXRT_KERNEL void churn(void **blocks, size_t size, size_t rounds) {
  for (unsigned round = 0; round < rounds; ++round) {
    void *block = blocks[me()] = malloc(size);
    assert(block != nullptr);
    __nanosleep(mix(me() / 32 * 64 + round) % 16000);
    free(block);
  }
}

/// More threads may want a block than fit, so null is allowed.
PTXRT_KERNEL void scratch(void **blocks, size_t size, size_t /*other*/) {
  free(blocks[me()] = malloc(size));
}

/// Grows one block by `step` until that fails.
PTXRT_KERNEL void grow(void ** /*blocks*/, size_t step, size_t /*other*/) {
  for (void *block = nullptr; me() == 0;) {
    void *larger = realloc(block, totals[0] + step);
    if (larger == nullptr) {
      break;
    }
    totals[0] += step;
    totals[1] += block != nullptr && larger != block ? 1 : 0;
    block = larger;
  }
}

/// Takes `bytes` in blocks of `size`, and keeps them.
PTXRT_KERNEL void occupy(void ** /*blocks*/, size_t size, size_t bytes) {
  for (size_t block = me(); block < bytes / size; block += size_t{gridDim.x} * blockDim.x) {
    assert(malloc(size) != nullptr);
  }
}

/// Takes every page, and gets no null, so that the next request makes the first search.
PTXRT_KERNEL void occupy_all(void ** /*blocks*/, size_t /*size*/, size_t page_size) {
  for (unsigned page = me(); page < ptxrt_state.heap.page_count; page += gridDim.x * blockDim.x) {
    assert(malloc(page_size) != nullptr);
  }
}

PTXRT_KERNEL void warp_refused(void ** /*blocks*/, size_t size, size_t /*other*/) {
  assert(me() >= 32 || malloc(size) == nullptr);
}

PTXRT_KERNEL void lane_refused(void ** /*blocks*/, size_t size, size_t /*other*/) {
  assert(me() != 0 || malloc(size) == nullptr);
}

PTXRT_KERNEL void refused(void ** /*blocks*/, size_t size, size_t /*other*/) {
  assert(malloc(size) == nullptr);
}

/// A size of zero stands for random ones of 1 B to 8 KiB.
__device__ void fill_with(node *&list, size_t size) {
  unsigned long long bytes = 0;
  unsigned blocks = 0;
  for (;; ++blocks) {
    const size_t wanted = size != 0 ? size : 1 + mix(mix(me()) + blocks) % 8192;
    auto *block = static_cast<node *>(malloc(wanted));
    if (block == nullptr) {
      break;
    }
    block->next = list;
    list = block;
    bytes += wanted;
  }
  atomicAdd(&totals[0], bytes);
  atomicAdd(&totals[1], blocks);
}

PTXRT_KERNEL void fill(node **lists, size_t size, size_t /*other*/) {
  fill_with(lists[me()], size);
}

PTXRT_KERNEL void fill_other(node **lists, size_t /*size*/, size_t other) {
  fill_with(lists[me()], other);
}

/// Frees another thread's list.
PTXRT_KERNEL void empty(node **lists, size_t /*size*/, size_t /*other*/) {
  for (node *&list = lists[(me() * 33 + 7) % (gridDim.x * blockDim.x)]; list != nullptr;) {
    node *first = list;
    list = first->next;
    free(first);
  }
}

/// Frees every second block.
PTXRT_KERNEL void thin(node **lists, size_t /*size*/, size_t /*other*/) {
  unsigned frees = 0;
  for (node *kept = lists[me()]; kept != nullptr && kept->next != nullptr; kept = kept->next) {
    node *second = kept->next;
    kept->next = second->next;
    free(second);
    ++frees;
  }
  atomicAdd(&totals[2], frees);
}

PTXRT_KERNEL void forget(void ** /*blocks*/, size_t /*size*/, size_t /*other*/) {
  totals[0] = totals[1] = 0;
}

/// One block of `bytes`, with both its ends written.
PTXRT_KERNEL void take_one(void ** /*blocks*/, size_t /*size*/, size_t bytes) {
  if (me() == 0) {
    auto *block = static_cast<volatile char *>(malloc(bytes));
    if (block != nullptr) {
      block[0] = 1;
      block[bytes - 1] = 1;
    }
    totals[0] = block == nullptr ? 0 : bytes;
  }
}
