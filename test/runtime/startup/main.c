// A file with a main and no kernel runs it on the device. The first argument says how it ends.
// SEEDS: 2 --check
// RUN: %exits 42 %run %kernel --argv return --argv 'two words' --argv '' 2>&1 \
// RUN:   | FileCheck %s --match-full-lines --check-prefixes START,RETURN,END
// START:       constructor
// RETURN-NEXT: 4 arguments: [return] [two words] []
// RETURN-NEXT: sum 8002000, variadic 7.5
// EXIT-NEXT:   handler 3 sees 5
// END-NEXT:    handler 2
// END-NEXT:    registered late
// END-NEXT:    handler 1
// END-NEXT:    destructor
// START-NOT:   {{.}}
// RUN: %exits 3 %run %kernel{-O0} --argv exit 2>&1 \
// RUN:   | FileCheck %s --match-full-lines --check-prefixes START,EXIT,END
// RUN: %exits 9 %run %kernel --argv nested 2>&1 \
// RUN:   | FileCheck %s --match-full-lines --check-prefixes START,END
// RUN: %exits 255 %run %kernel --argv _Exit 2>&1 | FileCheck %s --check-prefix START
// RUN: %exits 1 %run %kernel --argv Abort 2>&1 | xargs | grep -x 'constructor ptxrt: main called abort'
#include <alloca.h>
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

static int *local_of_main;

static void registered_late(void) { printf("registered late\n"); }
static void handler_1(void) { printf("handler 1\n"); }
static void handler_2(void) { printf("handler %d\n", 2 + atexit(registered_late)); }
static void handler_3(void) { printf("handler 3 sees %d\n", *local_of_main); }
static void exit_again(void) { exit(9); }

__attribute__((constructor)) static void constructor(void) { printf("constructor\n"); }
__attribute__((destructor)) static void destructor(void) { printf("destructor\n"); }

// NOLINTNEXTLINE(misc-no-recursion)
static ssize_t sum_to(int last) {
  const volatile int kept = last;
  return last == 0 ? 0 : sum_to(last - 1) + kept;
}

static double add(int count, ...) {
  va_list numbers;
  va_start(numbers, count);
  double sum = 0;
  for (int index = 0; index < count; ++index) {
    sum += index % 2 == 0 ? va_arg(numbers, int) : va_arg(numbers, double);
  }
  va_end(numbers);
  return sum;
}

int main(int argc, char **argv, char **envp) {
  assert(argv[argc] == NULL && envp[0] == NULL);
  atexit(handler_1);
  atexit(handler_2);
  switch (argv[1][0]) {
  case 'e':
    local_of_main = alloca(sizeof *local_of_main);
    *local_of_main = 5;
    atexit(handler_3);
    exit(3);
  case 'n':
    atexit(exit_again);
    return 0;
  case 'A':
    abort();
  case '_':
    _Exit(-1);
  default:
    assert(argv[1][0] == 'r');
  }
  printf("%d arguments: [%s] [%s] [%s]\n", argc, argv[1], argv[2], argv[3]);
  printf("sum %ld, variadic %.1f\n", sum_to(argc * 1000), add(3, 1, 2.5, 4));
  return 42;
}
