// A stdout or a stderr that does not block is waited for.
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o %t.ptx
// DEFINE: %{slowly} = %python %root/test/support/not_blocking.py
__global__ void count(int * /*dumped*/) {
  for (int line = 0; line < 4000; ++line) {
    printf("%100d\n", line);
  }
}
// RUN: (seq -f %%100g 0 3999; seq 0 29999) > %t.expected
// RUN: for runtime in ptxrt driver; do \
// RUN:   %{slowly} %run %t.ptx --runtime $runtime --arg iota:i32:30000 --dump 0 | cmp %t.expected - || exit; done
// RUN: %exits 2 %{slowly} %ptxrt run absent.ptx | grep 'ptxrt: cannot read absent.ptx'
