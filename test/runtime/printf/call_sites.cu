// Calls with a literal format are compiled, and all others keep the general record. Python's `%`
// gives the expected lines.
// SEEDS: 1 --check, 2
// DEFINE: %{run} = %run %kernel

// The two kinds of record keep their order, over many laps of the ring, from full and partial
// warps.
// RUN: %{run} --kernel alternate --grid 2 --block 45 --buffer 64K > %t
// RUN: %expect-lines by-first-word %t "(f'{t} {n} {kind}' for t, n in product(range(90), range(20)) \
// RUN:   for kind in ['1.5 %%x' %% (t << 40), 'general', ['', 'a', 'abcd', 'abcdefghi'][t %% 4] + '|'])"
__device__ char writable[] = "%d %d original\n";

PTXRT_KERNEL void alternate() {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  char built[] = "%d %d General\n";
  built[6] = static_cast<char>('g' + blockIdx.y);
  const char *const words[] = {"", "a", "abcd", "abcdefghi"};
  for (int round = 0; round < 20; ++round) {
    printf("%d %d %.1f %llx\n", thread, round, 1.5, static_cast<long long>(thread) << 40);
    printf(built, thread, round);
    printf("%d %d %s|\n", thread, round, words[thread % 4]);
  }
}

// RUN: %{run} --kernel forms | FileCheck %s --match-full-lines --strict-whitespace
#define TEN(x) x x x x x x x x x x
#define TEN_FROM(n)                                                                                \
  (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7, (n) + 8, (n) + 9
#define TEN_OF(x) x, x, x, x, x, x, x, x, x, x

PTXRT_KERNEL void forms() {
  // An array is no literal, though it starts as one.
  writable[6] = 'O';
  printf(writable, 1, 2);
  // CHECK:1 2 Original

  // Padding lies before each double.
  const int count = printf("%d %g %c %g\n", 1, 2.5, 'c', 4.5);
  printf("%d %d\n", count, printf("100%%\n"));
  // CHECK-NEXT:1 2.5 c 4.5
  // CHECK-NEXT:100%
  // CHECK-NEXT:4 0

  // No byte past a precision is read.
  const char unterminated[3] = {'x', 'y', 'z'};
  const char *const null = threadIdx.y == 0 ? nullptr : "";
  printf("%.3s|%*.*s|%.*s|%s\n", unterminated, 4, 2, unterminated, -1, "whole", null);
  // CHECK-NEXT:xyz|  xy|whole|(null)
  printf("%2$s %1$d %3$.*1$f %2$s\n", 2, "twice", 0.125);
  // CHECK-NEXT:twice 2 0.12 twice

  // These have more words than a mask names, and more strings than a site may have.
  printf(TEN("%g ") TEN("%g ") "end\n", TEN_FROM(0.0), TEN_FROM(10.0));
  // CHECK-NEXT:0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 end
  printf(TEN("%s") TEN("%s") "\n", TEN_OF("a"), TEN_OF("b"));
  // CHECK-NEXT:aaaaaaaaaabbbbbbbbbb
}

// Lanes of one warp choose among literals in one call.
// RUN: %{run} --kernel choose --block 32 --sort > %t
// RUN: %expect-lines exact %t "(['%%d is first', 'second is %%d'][t %% 2] %% t for t in range(32))"
PTXRT_KERNEL void choose() {
  printf(threadIdx.x % 2 == 0 ? "%d is first\n" : "second is %d\n", threadIdx.x);
}
