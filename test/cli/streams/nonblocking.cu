// ptxrt waits for room in a stdout or a stderr that has O_NONBLOCK, and loses nothing.
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o %t.ptx
__global__ void count(int * /*dumped*/) {
  for (int line = 0; line < 4000; ++line) {
    printf("%100d\n", line);
  }
}
// RUN: (seq -f %%100g 0 3999; seq 0 29999) > %t.expected
// RUN: for runtime in ptxrt driver; do \
// RUN:   %nonblocking-pipe %run %t.ptx --runtime $runtime --arg iota:i32:30000 --dump 0 | cmp %t.expected - || exit; done
// RUN: %exits 2 %nonblocking-pipe %ptxrt run absent.ptx | grep 'ptxrt: cannot read absent.ptx'
