// The line options, on PTX that was not built for ptxrt.
// SEEDS: 2
// RUN: %ptxrt compile %kernel{--runtime driver} -o %t.ptx

// Each line comes from three calls, with other threads' calls between them.
PTXRT_KERNEL void pieces() {
  printf("block %d", blockIdx.x + 3 * blockIdx.y);
  __syncthreads();
  const int thread = threadIdx.x + 5 * (threadIdx.y + 4 * threadIdx.z);
  printf(thread % 2 == 0 ? " even" : " odd");
  printf(" %d\nsecond\n", thread);
}
// DEFINE: %{pieces} = %run %t.ptx --kernel pieces --grid 3,2 --block 5,4,2
// DEFINE: %{lines} = "(f'[block ({b %% 3},{b // 3},0) thread ({t %% 5},{t // 5 %% 4},{t // 20})] {text}' \
// DEFINE:   for b, t in product(range(6), range(40)) \
// DEFINE:   for text in [f'block {b} ' + ['even', 'odd'][t %% 2] + f' {t}', 'second'])"
// RUN: %{pieces} --prefix > %t && %expect-lines unordered %t %{lines}
// RUN: %{pieces} --prefix --sort > %t && %expect-lines exact %t %{lines}
// RUN: %{pieces} --collapse | grep -xF '[240x block (0-2,0-1,0) thread (0-4,0-3,0-1)] second'

// JSON is valid whatever the bytes, and keeps them. A launch that prints nothing is counted.
PTXRT_KERNEL void quiet() {}
template <int> __global__ void bytes() { printf("<%c>\n", threadIdx.x); }
template __global__ void bytes<1>();
PTXRT_KERNEL void accents() {
  if (threadIdx.x == 7) {
    printf("\xC3%s \"\\ \xF0\x9F\x99\x82", "\xA9");
  }
}
// RUN: %run %t.ptx --kernel 'bytes<1>' --kernel quiet --kernel accents --block 256 --json --sort > %t
// RUN: %python %S/Inputs/check_json_lines.py %t

// What is held back survives a failed assert, which follows it, a trap and a timeout.
__device__ volatile int never;
PTXRT_KERNEL void end(int how) {
  printf("thread %d%s", threadIdx.x, threadIdx.x == 65 ? " is unfinished" : "\n");
  __syncthreads();
  assert(how != 0 || threadIdx.x != 65);
  if (how == 1) {
    ptxrt_trap();
  }
  while (how == 2 && never == 0) {
  }
}
// DEFINE: %{end} = %run %t.ptx --kernel end --block 66
// DEFINE: %{ended} = "[*(f'thread {t}' for t in range(65)), 'thread 65 is unfinished']"
// RUN: %exits 1 %{end} --arg i32:1 --sort > %t && %expect-lines exact %t %{ended}
// RUN: %exits 124 %await-output timeout 66 thread %ptxrt run %t.ptx --kernel end --block 66 --arg i32:2 --sort > %t
// RUN: %expect-lines exact %t %{ended}
// RUN: for option in --prefix --sort --collapse '--tail 66 --prefix'; do \
// RUN:   %exits 1 %{end} --arg i32:0 $option 2>&1 | FileCheck %s || exit; done
// CHECK: thread 65 is unfinished{{$}}
// CHECK: thread: [65,0,0] Assertion

// --tail counts calls, and applies to each launch.
PTXRT_KERNEL void count() {
  for (int number = 0; number < 1000; ++number) {
    printf("%d:%d\n", number, threadIdx.x);
    __syncthreads();
  }
}
// RUN: %run %t.ptx --kernel count --kernel count --block 3 --buffer 64K --tail 6 --sort 2>&1 \
// RUN:   | grep -v 'no GPU' > %t
// RUN: %expect-lines exact %t "2 * ['ptxrt: 2994 earlier printf call(s) not shown', \
// RUN:   *(f'{n}:{t}' for t in range(3) for n in (998, 999))]"

// Past its limit, sorting says so and loses nothing.
// RUN: %run %t.ptx --kernel count --block 32 --sort --hold-limit 64K > %t 2> %t.err
// RUN: %expect-lines unordered %t "(f'{n}:{t}' for n, t in product(range(1000), range(32)))"
// RUN: grep -c 'needs more than 65536 bytes, so it is sorted in parts' %t.err | grep -x 1
