// A kernel that overwrites the ring gets a report, and neither it nor the host is left waiting.
// RUN: %ptxrt compile %kernel -o %t.ptx
// DEFINE: %{run} = %run %t.ptx --block 128 --buffer 64K
// DEFINE: %{lines} = "(f'{t} {n} is whole' for t, n in product(range(128), range(100)))"

// The next kernel then loses nothing, over several laps. Each part gets each fill and moment.
// RUN: for part in 0 1 2; do for fill in 0 1 2; do \
// RUN:   %{run} --kernel corrupt --kernel next --arg u8:$part --arg u8:$fill \
// RUN:     --arg u8:$(( (part + fill) %% 3 )) > %t 2> %t.err && \
// RUN:   FileCheck %s < %t.err && grep -a '^next' %t | cut -c 6- > %t.next && \
// RUN:   %expect-lines by-first-word %t.next %{lines} || exit; done; done
// CHECK: ptxrt: {{the printf ring was overwritten|[0-9]+ printf record\(s\) were damaged}}

// The host cannot reach the counters, so the first writer that meets damage there traps.
// RUN: for part in 3 4 5; do %exits 1 %{run} --kernel corrupt --arg u8:$part \
// RUN:   --arg u8:$(( 5 - part )) --arg u8:$(( part %% 3 )) 2>&1 > /dev/null \
// RUN:   | FileCheck %s --check-prefix COUNTERS || exit; done
// COUNTERS:      ptxrt: the printf ring was overwritten, so output may be missing; a kernel probably wrote out of bounds
// COUNTERS-NEXT: ptxrt: kernel 'corrupt' trapped

// A zeroed commit word costs its own record and no other, though the ring fills up behind it.
// RUN: %{run} %if cpu-device %{ --seed 1 %} --kernel zero_one_commit 2> %t.err | cut -c 6- > %t
// RUN: FileCheck %s < %t.err
// RUN: %expect-lines by-first-word %t %{lines}
#include "../Inputs/ring_access.h"

using namespace ptxrt::devicelib;

enum class part : uint8_t { records, commits, mailbox, counters, reserved, consumed };
enum class fill : uint8_t { zeros, ones, random };
enum class moment : uint8_t { before, between, during };

constexpr uint32_t rounds = 100;
constexpr uint32_t spare_size = 64;

__device__ void overwrite(void *start, size_t bytes, fill with) {
  uint32_t noise = 1;
  for (size_t word = 0; word < bytes / 4; ++word) {
    noise = noise * 1664525 + 1013904223;
    static_cast<volatile uint32_t *>(start)[word] = with == fill::zeros  ? 0
                                                    : with == fill::ones ? ~0U
                                                                         : noise >> 7 ^ noise;
  }
  ptxrt::fence<acq_rel, ptxrt::scope::system>();
}

__device__ void overwrite(part target, fill with) {
  const ptxrt::abi::ring_state &ring = ptxrt_state.ring;
  switch (target) {
  case part::records: {
    // Only a record that has yet to be read can show damage, so this makes sure of one.
    const uint32_t offset = reserve_record(ring, spare_size);
    overwrite(ring.records, ring.capacity, with);
    return commit_record(ring, offset, spare_size);
  }
  case part::commits:
    return overwrite(ring.commits, ring.capacity / ptxrt::abi::ring_granule * 4, with);
  case part::mailbox:
    // The reader may replace one store unseen.
    overwrite(ring.mailbox, sizeof *ring.mailbox, with);
    return overwrite(ring.mailbox, sizeof *ring.mailbox, with);
  case part::counters:
    return overwrite(ring.counters, sizeof *ring.counters, with);
  case part::reserved:
    return overwrite(&ring.counters->reserved, 4, with);
  case part::consumed:
    return overwrite(&ring.counters->consumed, 4, with);
  }
}

PTXRT_KERNEL void corrupt(part target, fill with, moment when) {
  for (uint32_t round = 0; round < rounds; ++round) {
    if (when == moment::during ? round / 4 == 5 : round == (when == moment::before ? 0 : 50)) {
      if (when != moment::during) {
        __syncthreads();
      }
      if (threadIdx.x == 0) {
        overwrite(target, with);
      }
      if (when != moment::during) {
        __syncthreads();
      }
    }
    printf("%u %u %s\n", threadIdx.x, round, "of the first");
  }
  // Damage may have cut a line short.
  __syncthreads();
  printf("\n");
}

__device__ void print_laps() {
  for (uint32_t round = 0; round < rounds; ++round) {
    printf("next %u %u %s\n", threadIdx.x, round, "is whole");
  }
}

PTXRT_KERNEL void next(part /*target*/, fill /*with*/, moment /*when*/) { print_laps(); }

PTXRT_KERNEL void zero_one_commit() {
  if (threadIdx.x == 0) {
    const ptxrt::abi::ring_state &ring = ptxrt_state.ring;
    overwrite(&ring.commits[reserve_record(ring, spare_size) / ptxrt::abi::ring_granule], 4,
              fill::zeros);
  }
  print_laps();
}
