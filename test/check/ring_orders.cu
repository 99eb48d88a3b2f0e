// The memory orders of the ring's writers alone keep them free of races: these kernels have no fence
// of their own. utils/weaken_orders.py shows that this test fails if any order is weakened.
// RUN: %build
// DEFINE: %{check} = env PTXRT_CPU_CHECK=1 %run %t.ptx

__device__ char general[] = "%u %d %s\n";

// NOLINTNEXTLINE(performance-enum-size): it is a kernel's argument
enum writer : int { with_strings, with_any_format, with_numbers, with_text, writer_count };

__device__ void print_with(int chosen, int round) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  char filler[121] = {};
  __builtin_memset(filler, 'x', 120);
  if (chosen == with_strings) {
    printf("%u %d %s\n", thread, round, filler);
  } else if (chosen == with_any_format) {
    printf(general, thread, round, filler);
  } else if (chosen == with_numbers) {
    printf("%u %d %.0f\n", thread, round, 1.0);
  } else {
    printf("text\n");
  }
}

// Several laps of the ring, in which each writer reuses the others' memory. The host sees a payload
// only once a fence has sent it.
// RUN: for seed in 1 2; do %{check} --seed $seed --kernel laps --grid 8 --block 64 --buffer 64K > %t && \
// RUN:   grep -c text %t | grep -x 1536 && grep -v text %t > %t.numbered && %expect-lines by-first-word %t.numbered \
// RUN:   "(f'{t} {n} ' + ('1' if n %% 4 == 2 else 'x' * 120) for t, n in product(range(512), range(12)) if n %% 4 != 3)" \
// RUN:   || exit; done
extern "C" __global__ void laps() {
  for (int round = 0; round < 12; ++round) {
    print_with(round % writer_count, round);
  }
}

// No lane returns from printf before its record is whole.
// RUN: for writer in 0 1 2 3; do for seed in 1 2 3; do \
// RUN:   %exits 1 %run %t.ptx --seed $seed --kernel last_words --block 32 --arg i32:$writer > %t && \
// RUN:   grep -qE '^(0 0 |text)' %t || exit; done; done
extern "C" __global__ void last_words(int chosen) {
  print_with(chosen, 0);
  if (threadIdx.x == 0) {
    asm volatile("trap;");
  }
}

// An assert waits for room, and reuses another warp's memory. No lane traps before it is whole.
// RUN: for seed in 1 2 3; do %exits 1 %{check} --seed $seed --kernel late_assert --block 64 --buffer 64K \
// RUN:   2> %t > /dev/null && grep -q 'Assertion `!has_printed` failed' %t && not grep -i race %t || exit; done
__device__ int printed;
extern "C" __global__ void late_assert() {
  if (threadIdx.x < 32) {
    for (int round = 0; round < 20; ++round) {
      print_with(with_strings, round);
    }
    atomicAdd(&printed, 1);
    return;
  }
  for (;;) {
    const bool has_printed = atomicAdd(&printed, 0) == 32;
    assert(!has_printed);
  }
}
