// Divergent lanes trade blocks of all kinds through a table that outlives each launch, in a heap
// that keeps running out. No two live blocks may overlap, contents must survive, and the host audits
// the metadata: once in the middle of things, and once when all is freed.
// RUN: %build
// DEFINE: %{stress} = %run %t.ptx --heap 1M --heap-stats --grid 3 --block 72 --kernel stress --kernel stress
// The option --check would add a quarantine, whose own atomics could hide a missing order.
// RUN: env PTXRT_CPU_CHECK=1 %{stress} --seed 1 --arg u32:1 --kernel drain --kernel conclude | FileCheck %s
// RUN: for seed in 2 3; do %{stress} --seed $seed --arg u32:$seed --kernel stress --kernel stress || exit; done
// CHECK: blocks: 1, nulls: 1, the heap is whole: 1
#include "../runtime/heap/Inputs/blocks.h"

#include <ptxrt/atomic.hpp>

constexpr unsigned heap_size = 1 << 20;
constexpr unsigned table_size = 256;
constexpr unsigned rounds = 6;

struct block {
  unsigned size;
  unsigned owner;
};

__device__ unsigned long long table[table_size];
__device__ unsigned live[heap_size / 16 / 32]; ///< A bit for each 16 bytes of the heap.
__device__ unsigned launches[1024];
__device__ unsigned met;
__device__ unsigned nulls;

/// The atomics are relaxed, so only the heap orders one owner of the memory before the next.
__device__ void set_live(const void *start, unsigned size, bool is_live) {
  const size_t first = reinterpret_cast<size_t>(start) / 16;
  const size_t last = first + (size + 15) / 16;
  for (size_t at = first; at < last; at = (at | 31) + 1) {
    const unsigned bits = (last - at < 32 ? (1U << (last - at)) - 1 : ~0U) << at % 32;
    const unsigned before = atomicXor(&live[at / 32 % (sizeof live / 4)], bits);
    assert((before & bits) == (is_live ? 0 : bits));
  }
}

/// Visits words ever further apart, up to `size`.
template <class Visit> __device__ void for_words(void *start, unsigned size, Visit visit) {
  for (unsigned word = 2; word < size / 4; word += 1 + word / 2) {
    visit(static_cast<unsigned *>(start)[word], word);
  }
}

__device__ void check(block *held, block was) {
  for_words(held, was.size, [&](unsigned word, unsigned at) { assert(word == was.owner + at); });
}

__device__ block *adopt(void *start, block header) {
  atomicAdd(start == nullptr ? &nulls : &met, 1);
  if (start != nullptr) {
    assert(reinterpret_cast<size_t>(start) % 16 == 0);
    set_live(start, header.size, true);
    *static_cast<block *>(start) = header;
    for_words(start, header.size, [&](unsigned &word, unsigned at) { word = header.owner + at; });
  }
  return static_cast<block *>(start);
}

__device__ block *swap(unsigned entry, block *given) {
  return reinterpret_cast<block *>(ptxrt::atomic_exchange<ptxrt::order::acq_rel>(
      &table[entry % table_size], reinterpret_cast<unsigned long long>(given)));
}

__device__ void drop(block *held) {
  if (held != nullptr) {
    check(held, *held);
    set_live(held, held->size, false);
    free(held);
  }
}

__device__ block *resize(block *held, block header) {
  const block was = *held;
  set_live(held, was.size, false);
  auto *moved = static_cast<block *>(realloc(held, header.size));
  check(moved == nullptr ? held : moved,
        {moved == nullptr ? was.size : min(was.size, header.size), was.owner});
  return moved == nullptr ? adopt(held, was) : adopt(moved, header);
}

__device__ block *create(unsigned random, block header) {
  if (random % 8 == 0 && header.size < 2000) {
    void *start = calloc(header.size, 1);
    for_words(start, start == nullptr ? 0 : header.size,
              [](unsigned word, unsigned /*at*/) { assert(word == 0); });
    return adopt(start, header);
  }
  if (random % 8 == 1) {
    const size_t alignment = size_t{1} << random / 8 % 15;
    void *start = aligned_alloc(alignment, header.size);
    assert(reinterpret_cast<size_t>(start) % alignment == 0);
    return adopt(start, header);
  }
  return adopt(malloc(header.size), header);
}

PTXRT_KERNEL void stress(unsigned seed) {
  const unsigned launch = mix(mix(seed) + launches[thread_number()]++);
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned own = mix(mix(launch + round) + thread_number());
    // In half the rounds a whole warp does the same.
    const unsigned shared = mix(mix(~launch + round) + thread_number() / 32);
    const unsigned random = shared % 2 == 0 ? mix(shared) : own;
    const unsigned limit = random % 4 == 0 ? 60000 : 16U << random / 4 % 8;
    const block header = {8 + (random >> 8) % limit, own};
    block *held = swap(mix(own), create(mix(random), header));
    if (held != nullptr && own % 4 == 0 && held->size < 5000) {
      held = swap(mix(~own), resize(held, {8 + mix(own + 1) % 5000, ~own}));
    }
    drop(held);
  }
}

PTXRT_KERNEL void drain(unsigned /*seed*/) {
  for (unsigned entry = thread_number(); entry < table_size; entry += gridDim.x * blockDim.x) {
    drop(swap(entry, nullptr));
  }
}

PTXRT_KERNEL void conclude(unsigned /*seed*/) {
  if (thread_number() == 0) {
    printf("blocks: %d, nulls: %d, the heap is whole: %d\n", met > nulls, nulls != 0,
           malloc(heap_size * 9 / 10) != nullptr);
  }
}
