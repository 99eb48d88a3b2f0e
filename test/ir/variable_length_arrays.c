// clang refuses these arrays for NVPTX at first. The host's compiler gives the expected output.
//
// RUN: %clang %s -o %t && %t > %t.expected
// RUN: %run %s --no-toolkit | diff - %t.expected
#include <stdio.h>
#include <strings.h>

static int level;

static int trace(int size, int square[size][size]) {
  level = size;
  int smaller[size][size];
  for (int i = 0; i < size * size; ++i) {
    smaller[i / size][i % size] = square[i % size][i / size] * 2;
  }
  const int rest = size == 1 ? 0 : trace(size - 1, (void *)smaller);
  return rest + square[size - 1][size - 1] + level + (int)sizeof smaller;
}

int main(int argc, __attribute__((unused)) char **argv) {
  const int size = argc + 3;
  int square[size][size];
  for (int i = 0; i < size * size; ++i) {
    square[i / size][i % size] = i;
  }
  int (*volatile lowest_bit)(int) = ffs;
  printf("%d %d\n", trace(size, square), lowest_bit(size * 10));
}
