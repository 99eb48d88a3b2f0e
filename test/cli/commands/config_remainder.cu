// One call of clang has no lowering of IR, and LLVM's own `frem` gives 256 for the first of these.
// RUN: eval clang++ -Werror -O2 -S "$(%ptxrt config --cflags)" %s -o %t.ptx
// RUN: %run %t.ptx --arg f32:1e10 --arg f64:1e22 --arg f32:3 | grep -x '1 1 1'
#include <cmath>

__global__ void remainders(float x, double wide, float y) {
  printf("%g %g %g\n", __builtin_fmodf(x, y), __builtin_fmod(wide, y), std::fmod(x, y));
}
