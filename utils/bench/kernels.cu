// The kernels that bench.py times, once on each runtime.

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The argument of all kernels. Sizes count records of 16 bytes.
struct plan {
  uint4 **blocks; ///< One for each thread.
  size_t arena_size;
  unsigned fewest;
  unsigned most;
  unsigned idle_mask; ///< A thread takes part only if its number has none of these bits.
  bool may_run_out;
};

/// Until this is set, a launch only pays for the driver's set-up and leaves the heap cold.
__device__ bool has_started;
__device__ unsigned nulls;
__device__ char *arena;
__device__ unsigned long long arena_cursor;

struct heap {
  __device__ static void *take(const plan & /*work*/, size_t size) { return malloc(size); }
  __device__ static void give(void *block) { free(block); }
};

/// The baseline: one atomic add, and no way to free.
struct bump {
  __device__ static void *take(const plan &work, size_t size) {
    const size_t offset = atomicAdd(&arena_cursor, size);
    return offset + size <= work.arena_size ? arena + offset : nullptr;
  }
  __device__ static void give(void * /*block*/) {}
};

__device__ bool takes_part(const plan &work) {
  return has_started && (thread_number() & work.idle_mask) == 0;
}

/// Uniform between the plan's bounds. A thread's block has the size of round 0 when it is verified.
__device__ unsigned records_in(const plan &work, unsigned round = 0) {
  unsigned hash = (thread_number() * 8 + round) * 0x9E3779B9U;
  hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
  return work.fewest + ((hash >> 16) * (work.most - work.fewest + 1) >> 16);
}

template <class Source> __device__ uint4 *take(const plan &work, unsigned records) {
  auto *block = static_cast<uint4 *>(Source::take(work, records * sizeof(uint4)));
  assert(block != nullptr || work.may_run_out);
  return block;
}

__device__ void write(uint4 *block, unsigned first, unsigned last) {
  for (unsigned index = first; index < last; ++index) {
    block[index] = {thread_number(), index, 0, 0};
  }
}

__device__ void check(const uint4 *block, unsigned records) {
  for (unsigned index = 0; index < records; ++index) {
    assert(block[index].x == thread_number() && block[index].y == index);
  }
}

// These are timed. All but the last leave each thread with a block.

template <class Source> __global__ void allocate(plan work) {
  if (takes_part(work)) {
    work.blocks[thread_number()] =
        static_cast<uint4 *>(Source::take(work, records_in(work) * sizeof(uint4)));
  }
}

/// A block is verified and freed once the next one is written.
template <class Source> __global__ void churn(plan work) {
  uint4 *held = nullptr;
  for (unsigned round = 8; takes_part(work) && round-- != 0;) {
    uint4 *next = take<Source>(work, records_in(work, round));
    write(next, 0, records_in(work, round));
    if (held != nullptr) {
      check(held, records_in(work, round + 1));
      Source::give(held);
    }
    held = next;
  }
  work.blocks[thread_number()] = held;
}

/// A thread is a vertex, and a record is an edge. A full list moves to one of twice the size.
template <class Source> __global__ void grow(plan work) {
  const unsigned degree = takes_part(work) ? records_in(work) : 0;
  uint4 *list = nullptr;
  for (unsigned edges = 0, room = 0; edges < degree; ++edges) {
    if (edges == room) {
      room = room == 0 ? 1 : room * 2;
      uint4 *larger = take<Source>(work, room);
      for (unsigned index = 0; index < edges; ++index) {
        larger[index] = list[index];
      }
      Source::give(list);
      list = larger;
    }
    write(list, edges, edges + 1);
  }
  work.blocks[thread_number()] = list;
}

template __global__ void allocate<heap>(plan);
template __global__ void allocate<bump>(plan);
template __global__ void churn<heap>(plan);
template __global__ void churn<bump>(plan);
template __global__ void grow<heap>(plan);
template __global__ void grow<bump>(plan);

PTXRT_KERNEL void release(plan work) {
  if (takes_part(work)) {
    free(work.blocks[thread_number()]);
  }
}

// These are not timed.

PTXRT_KERNEL void start(plan /*work*/) { has_started = true; }

PTXRT_KERNEL void reset_arena(plan work) {
  if (thread_number() == 0) {
    arena = arena != nullptr ? arena : static_cast<char *>(malloc(work.arena_size));
    assert(arena != nullptr);
    arena_cursor = 0;
  }
}

PTXRT_KERNEL void mark(plan work) {
  if (uint4 *block = work.blocks[thread_number()]) {
    write(block, 0, records_in(work));
  }
}

/// Proves that every block exists and has one owner.
PTXRT_KERNEL void verify(plan work) {
  if (const uint4 *block = work.blocks[thread_number()]) {
    check(block, records_in(work));
  } else if (takes_part(work)) {
    assert(work.may_run_out);
    atomicAdd(&nulls, arena == nullptr ? 1 : 0);
  }
}
