// Colour and the elapsed time, which only a terminal gets.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
// DEFINE: %{terminal} = env -u NO_COLOR TERM=xterm %python %S/Inputs/on_terminal.py
// DEFINE: %{check} = FileCheck %s --match-full-lines --check-prefix
__device__ volatile bool is_done;

__global__ void fail() {
  printf("before\n");
  assert(is_done);
}
// RUN: %exits 1 %{terminal} -- %run %t.ptx --kernel fail --prefix | %{check} COLOUR
// COLOUR:      ^[36m[block (0,0,0) thread (0,0,0)]^[0m before
// COLOUR-NEXT: ^[31m{{.*}} Assertion `is_done` failed.^[0m
// COLOUR-NEXT: ^[31mptxrt: kernel 'fail' failed an assert at {{.*}}^[0m

// RUN: for setting in NO_COLOR=1 TERM=dumb; do \
// RUN:   %exits 1 %{terminal} -- env $setting %run %t.ptx --kernel fail --prefix | %{check} PLAIN || exit; done
// RUN: %exits 1 env -u NO_COLOR TERM=xterm %run %t.ptx --kernel fail --prefix 2>&1 | %{check} PLAIN
// PLAIN:      [block (0,0,0) thread (0,0,0)] before
// PLAIN-NEXT: {{[^^[]*}}terminal.cu{{.*}} Assertion `is_done` failed.
// PLAIN-NEXT: ptxrt: kernel 'fail' failed an assert at {{.*[0-9]}}

// The first launch only shows that the JIT is done.
__device__ int arrivals;
__global__ void hang() {
  if (atomicAdd(&arrivals, 1) < blockDim.x) {
    printf("compiled\n");
    return;
  }
  printf("%d\n", threadIdx.x);
  while (!is_done) {
    __nanosleep(1'000'000);
  }
}
// DEFINE: %{hang} = %run %t.ptx --kernel hang --kernel hang
// The time is erased before the text that was held back, which two signals at once do not lose.
// RUN: %exits 130 %{terminal} SIGINT,SIGINT 'compiled.*has run for' -- env NO_COLOR=1 %{hang} --block 2 --sort \
// RUN:   | %{check} SIGNAL -DHOW=interrupted
// RUN: %exits 143 %{terminal} SIGTERM 'compiled.*has run for' -- env NO_COLOR=1 %{hang} --block 2 --tail 2 --sort \
// RUN:   | %{check} SIGNAL -DHOW=terminated
// RUN: %exits 129 %{terminal} SIGHUP 'compiled.*has run for' -- env --default-signal=HUP NO_COLOR=1 \
// RUN:   %{hang} --block 2 --sort | %{check} SIGNAL -DHOW=terminated
// SIGNAL:      {{.*}}compiled
// SIGNAL-NEXT: compiled
// SIGNAL-NEXT: ^7^[?7l^[Kptxrt: kernel 'hang' has run for {{[0-9]+}} s^[?7h^8{{.*}}^[K0
// SIGNAL-NEXT: 1
// SIGNAL-NEXT: ptxrt: kernel 'hang' was [[HOW]]

// RUN: %exits 124 env TERM=xterm %{hang} --timeout 2.2 2>&1 | not grep 'has run'
