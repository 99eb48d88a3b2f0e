// Divergent lanes allocate mixed sizes. The host checks that no two live blocks overlap. A later
// launch checks their contents and frees them, each from another thread.
// SEEDS: 1 --check, 2, 3
// DEFINE: %{launches} = --kernel allocate --kernel release --kernel allocate --grid 8 --block 250 \
// DEFINE:               --arg zeros:u64:4000 --dump 0
// RUN: %run %kernel %{launches} | %python %S/Inputs/check_disjoint.py
// RUN: %run %kernel{-O0} %{launches} | %python %S/Inputs/check_disjoint.py
// RUN: %run %kernel{--runtime driver} %{launches} | %python %S/Inputs/check_disjoint.py
#include "Inputs/blocks.h"

struct entry {
  void *block;
  size_t size;
};

PTXRT_KERNEL void allocate(entry *entries) {
  const unsigned me = thread_number();
  entry &mine = entries[me];
  if (me % 3 == 0) {
    mine = {malloc(48), 48};
  } else if (me % 50 == 1) {
    mine.size = 30000 + mix(me) % 100000;
    mine.block = ptxrt_malloc(mine.size);
  } else {
    for (unsigned round = 0; round < me % 4; ++round) {
      free(malloc(16 + round));
    }
    mine.size = 1 + mix(me) % 3000;
    mine.block = malloc(mine.size);
  }
  mark(mine.block, mine.size, me);
}

PTXRT_KERNEL void release(entry *entries) {
  const unsigned other = (thread_number() * 7 + 13) % (gridDim.x * blockDim.x);
  verify(entries[other].block, entries[other].size, other);
  free(entries[other].block);
}
