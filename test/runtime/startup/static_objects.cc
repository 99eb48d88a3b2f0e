// C++'s static objects are made once and destroyed in reverse. A static local is initialised by one
// of all the threads that reach it, and the others see it whole.
// SEEDS: 1 --check, 2 --check, 3
// RUN: %run %kernel --kernel reach --block 256 \
// RUN:   --grid $(test -n "$PTXRT_CPU_SEED" && echo 4 || echo 4096) 2>&1 \
// RUN:   | FileCheck %s --match-full-lines
// CHECK:      made early
// CHECK-NEXT: made global
// CHECK-NEXT: made inner
// CHECK-NEXT: made local
// CHECK-NEXT: destroyed local
// CHECK-NEXT: destroyed inner
// CHECK-NEXT: destroyed global
// CHECK-NEXT: destroyed early
// CHECK-NOT:  {{.}}
#include <assert.h>
#include <ptxrt/ptxrt.h>
#include <stdio.h>

struct noisy {
  explicit noisy(const char *its_name, int seed = 0) : name(its_name) {
    printf("made %s\n", name);
    for (int &each : values) {
      ptxrt_sleep_ns(100);
      each = ++seed;
    }
  }
  virtual ~noisy() { printf("destroyed %s\n", name); }

  const char *name;
  int values[32];
};

noisy global("global");
__attribute__((init_priority(300))) noisy early("early");

static int seed() {
  static const noisy inner("inner");
  return inner.values[9];
}

PTXRT_KERNEL void reach() {
  static const noisy local("local", seed());
  const int index = static_cast<int>(ptxrt_thread_idx_x() % 32);
  assert(local.values[index] == 11 + index && global.values[index] == 1 + index);
}
