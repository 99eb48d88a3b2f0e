// LLVM widens an atomic on a byte to its word, even if the variable is only that byte.
// RUN: %exits 5 %run %s --no-toolkit --check
char count = 2;

int main(void) {
  __atomic_fetch_add(&count, 3, __ATOMIC_RELAXED);
  return __atomic_load_n(&count, __ATOMIC_RELAXED);
}
