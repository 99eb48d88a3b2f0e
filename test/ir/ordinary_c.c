// C that the back end refuses by itself: builtins, cycles of initialisers and a dynamic
// alloca. The host's compiler gives the expected output.
//
// RUN: %clang %s -Dexp=own_exp -lm -o %t && %t > %t.expected
// RUN: %run %s --no-toolkit --arch sm_70 | diff - %t.expected
#include <stdio.h>

struct node {
  const struct node *next;
  int value;
};
static const struct node second;
static const struct node first = {&second, 1};
static const struct node second = {&first, 2};
struct node alone = {&alone, 3};
int seen_by_constructor;

// On the host, this name would capture the builtin's call.
static double exp(double x) { return __builtin_elementwise_exp(x) + 1; }

__attribute__((constructor)) static void start(void) { seen_by_constructor = alone.next->value; }

int main(int argc, char **argv) {
  volatile double *values = __builtin_alloca((argc + 1) * sizeof *values);
  values[argc] = 1e22;
  const struct node *volatile at = &first;
  printf("%d %d\n", at->next->next->next->value, seen_by_constructor);
  const __int128 wide = (__int128)values[argc];
  printf("%d %.1f %.9f\n", (int)(wide % 1000003), __builtin_fmod(values[argc], 7), exp(argc));
  return argv[argc] != NULL;
}
