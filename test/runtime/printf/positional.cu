// Positional arguments and wide strings, where against_glibc.cu does not reach.
#pragma clang diagnostic ignored "-Wformat"

// Lanes print in order, and beside lanes with an ordinary format, through a ring that wraps.
// RUN: %run %kernel --kernel every_lane --grid 16 --block 64 --buffer 64K > %t
// RUN: %expect-lines by-first-word %t \
// RUN:   "(f'{t} {n} ' + 'grüße'[t % 5 :] for t, n in product(range(1024), range(2)))"
PTXRT_KERNEL void every_lane() {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const char *const narrow[] = {"grüße", "rüße", "üße", "ße", "e"};
  for (int round = 0; round < 2; ++round) {
    const struct {
      unsigned thread;
      int round;
      const char *narrow;
      const wchar_t *wide;
    } packed = {thread, round, narrow[thread % 5], &L"grüße"[thread % 5]};
    ptxrt_vprintf(thread % 3 == 0 ? "%u %d %s\n" : "%1$u %2$d %4$ls%3$.0s\n", &packed);
  }
}

// There is no limit on their number. Every third is a double, and they print backwards.
// RUN: %python -c "print(*(f'%%{n}\$' + 'gdd'[n % 3] for n in range(100, 0, -1)), end='\n\0')" > %t.format
// RUN: %python -c "import struct, sys; kinds = ''.join('dii'[n % 3] for n in range(1, 101)); \
// RUN:   sys.stdout.buffer.write(struct.pack(kinds, *range(1, 101)))" > %t.packed
// RUN: %run %kernel --kernel from_files --arg file:%t.format --arg file:%t.packed > %t
// RUN: seq -s ' ' 100 -1 1 | cmp - %t
PTXRT_KERNEL void from_files(const char *format, const void *packed) {
  ptxrt_vprintf(format, packed);
}

// RUN: %run %kernel --kernel edges --arg list:u32:228,8364 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --kernel edges --arg list:u32:228,8364 | FileCheck %s --match-full-lines
PTXRT_KERNEL void edges(const wchar_t *unterminated) {
  // The buffer ends after these two characters, of two bytes and three.
  printf("%1$.5ls|%1$.4ls|%1$.*2$ls|\n", unterminated, 1);
  // CHECK: ä€|ä||
  printf("%ls|%lc%lc|\n", static_cast<const wchar_t *>(nullptr), 0xd800, 0x110000);
  // CHECK-NEXT: (null)|��|
  // glibc counts the arguments without a number by themselves, and takes a skipped one for an int.
  printf("%2$d %d %d %4$s\n", 1, 2, 3, "four");
  // CHECK-NEXT: 2 1 2 four
  printf("%1$c %1$d %0$d %9999999999$d %1$y %2$n%%\n", 65, nullptr);
  // CHECK-NEXT: A 65 %0$d %9999999999$d %1$y %2$n%
  printf("returned %d\n", printf("%3$*1$.*2$f %3$g\n", 5, 1, 2.0));
  // CHECK-NEXT: 2.0 2
  // CHECK-NEXT: returned 3
}

// A silenced call reads no argument, and returns the same.
// RUN: %run %kernel --kernel silenced --block 2 --only-thread 0 --arg zeros:i32:2 --dump 0 | xargs \
// RUN:   | grep -x 'text 0 2 2'
PTXRT_KERNEL void silenced(int *counts) {
  const char *const text = threadIdx.x == 0 ? "text" : reinterpret_cast<const char *>(8);
  counts[threadIdx.x] = printf("%2$s %1$d\n", threadIdx.x, text);
}

// What does not fit in half the ring is cut, as in any call.
// RUN: %run %kernel --kernel repeated --buffer 64K --arg zeros:u8:20001 2> %t.err | tr -s x \
// RUN:   | grep -Fx 'x x[ptxrt: cut] 7'
// RUN: grep '1 printf call(s) were cut' %t.err
PTXRT_KERNEL void repeated(char *text) {
  memset(text, 'x', 20000);
  printf("%2$s %2$s %1$d\n", 7, text);
}
