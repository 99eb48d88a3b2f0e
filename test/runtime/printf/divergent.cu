// Lanes print from different branches, with different formats and strings, and unequally often.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --grid 3 --block 70 --buffer 64K > %t.O2
// RUN: %run %kernel{-O0} --grid 3 --block 70 --buffer 64K > %t.O0
// DEFINE: %{lines} = "(f'{t} ' + (f'one {i}', 'abcdefghij'[t % 11:], f'{i:x}!', f'own {t % 10}')[(t + i) % 4] \
// DEFINE:              for t in range(210) for i in range(t % 7))"
// RUN: %expect-lines by-first-word %t.O2 %{lines}
// RUN: %expect-lines by-first-word %t.O0 %{lines}
PTXRT_KERNEL void diverge() {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  // Every lane has this format at the same local address, with other letters in it.
  char own[] = "%d own ?\n";
  own[7] = static_cast<char>('0' + me % 10);
  for (int round = 0; round < me % 7; ++round) {
    const int kind = (me + round) % 4;
    if (kind == 1) {
      printf("%d %s\n", me, &"abcdefghij"[me % 11]);
    } else {
      printf(kind == 0 ? "%d one %d\n" : kind == 2 ? "%d %x!\n" : own, me, round);
    }
  }
}
