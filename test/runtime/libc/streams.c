// Each stream gets its own bytes, whole and in order.
// RUN: %run %kernel --kernel in_order > %t.out 2> %t.err
// RUN: printf 'one\ntwo 2\n\0a\0\0b\0!%%%%\n' | cmp - %t.out
// RUN: printf 'e1 <b a>\0\n\377oops: Invalid argument\n6 1 33 4 1 -1' | cmp - %t.err
// RUN: %run %kernel --kernel in_order > %t 2>&1 && head -c 14 %t | tr '\n' . | grep -x 'one.e1 two 2.<'

// The options for lines leave stderr alone, and the filters do not.
// RUN: %run %kernel --kernel in_order --json --tail 1 2>&1 > /dev/null | grep -a '^e1 <b a>'
// RUN: %run %kernel --kernel from_all --block 64 --only-thread 3 2>&1 > /dev/null | tr '\0' . \
// RUN:   | FileCheck %s --check-prefix THIRD --match-full-lines --implicit-check-not {{.}}
// THIRD: error 3
// THIRD-NEXT: d.d

// RUN: %run %kernel --kernel from_all --grid 64 --block 100 --buffer 64K > %t.out 2> %t.err
// RUN: tr '\0' . < %t.out > %t && %expect-lines unordered %t \
// RUN:   '[f"{c}{gap}{c}" for t in range(100) for c in [chr(97 + t %% 26)] for gap in ".-"] * 64'
// RUN: grep -ac '^error [0-9]*$' %t.err | grep -x 6400

// A call that is larger than the ring arrives in pieces.
// RUN: %run %kernel --kernel large --buffer 64K > %t.out
// RUN: %python -c 'import sys; sys.stdout.buffer.write( \
// RUN:   bytes(i %% 251 for i in range(200000)) + b"x" * 199999 + b"\n")' | cmp - %t.out
// SEEDS: 1 --check
#include <errno.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>
#include <string.h>

static char bytes[200000];

PTXRT_KERNEL void in_order(void) {
  const int put = puts("one") - 3;
  fputs("e1 ", stderr);
  const int printed = fprintf(stdout, "two %d\n", 2);
  fprintf(stderr, "<%2$s %1$s>", "a", "b");
  const int items = (int)fwrite("\0a\0\0b\0", 2, 3, stdout) + 1;
  const int letter = putchar('!');
  fprintf(stdout, "%%\n");
  fwrite("\0\n", 1, 2, stderr);
  fputc(-1, stderr);
  errno = EINVAL;
  perror("oops");
  fprintf(stderr, "%d %d %d %d %d %d", printed, put, letter, items, fflush(NULL) == 0,
          fputs("", (FILE *)bytes));
}

PTXRT_KERNEL void from_all(void) {
  const char letter = (char)('a' + ptxrt_thread_idx_x() % 26);
  const char with_zero[] = {letter, 0, letter, '\n'};
  const char text[] = {letter, '-', letter, 0};
  fwrite(with_zero, sizeof with_zero, 1, stdout);
  puts(text);
  fprintf(stderr, "error %u\n", ptxrt_thread_idx_x());
  fwrite(with_zero, 1, sizeof with_zero, stderr);
}

PTXRT_KERNEL void large(void) {
  for (size_t at = 0; at < sizeof bytes; ++at) {
    bytes[at] = (char)(at % 251);
  }
  fwrite(bytes, 1, sizeof bytes, stdout);
  memset(bytes, 'x', sizeof bytes - 1);
  bytes[sizeof bytes - 1] = 0;
  puts(bytes);
}
