// One run shows each distinct finding once, with its count, and ends with a summary.
// RUN: %build
// DEFINE: %{all} = %run %t.ptx --kernel first --kernel second --block 64 --arg zeros:i32:64

// RUN: %exits 1 %{all} --check --findings %t.json --dump 0=%t.out 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not "check of"
// RUN: %python -c "import json, sys; [print(*map(json.loads(each).get, ('kind', 'severity', 'kernel', 'count')), [place['line'] for place in json.loads(each)['places']]) for each in sys.stdin]" \
// RUN:   < %t.json | FileCheck %s --check-prefix JSON

namespace tiles {
__device__ int divide(int a, int b) {
  // CHECK-DAG: check of kernel 'second': integer division by zero
  // CHECK-DAG: to silence it with --suppress: division line {{.*}}findings.cu:[[#DIVISION:@LINE+1]]
  return a / b;
}
} // namespace tiles

extern "C" __global__ void first(int *out) {
  __shared__ int flag;
  // CHECK-DAG: check of kernel 'first': note: data race {{.*}} 'flag'; both store the same value
  // JSON: race note first 63 {{\[}}[[@LINE+1]], [[@LINE+1]]]
  flag = static_cast<int>(blockDim.x);
  __syncthreads();
  // CHECK-DAG: check of kernel 'first': data race in global memory: nothing orders this 4-byte store after a 4-byte store
  // JSON-NEXT: race error first 32 {{\[}}[[@LINE+1]], [[@LINE+1]]]
  out[threadIdx.x / 2] = flag + static_cast<int>(threadIdx.x);
}

// JSON-NEXT: division error second 8
extern "C" __global__ void second(int *out) {
  out[threadIdx.x] = tiles::divide(100, static_cast<int>(threadIdx.x % 8));
}
// CHECK:      ptxrt: the check found 2 errors and 1 note
// CHECK-NEXT:   error: race, 32 times, in kernel 'first' at {{.*}}findings.cu:{{[0-9]+}} and
// CHECK-NEXT:   error: division, 8 times, in kernel 'second' at {{.*}}findings.cu:[[#DIVISION]]
// CHECK-NEXT:   note: race, 63 times
// CHECK-EMPTY:

// A file as Windows saves it. The function has been inlined.
// RUN: printf '\xEF\xBB\xBF# known\r\nrace kernel fir* # and why\r\n\r\ndivision function tiles::divide\r\n' > "%t é.txt"
// RUN: %{all} --suppress "%t é.txt" 2>&1 | FileCheck %s --check-prefix SILENT --match-full-lines --implicit-check-not ptxrt
// SILENT: ptxrt: the check found 0 errors and 0 notes, and silenced 3

// The lines that the reports suggest silence them, and lines that name something else do not.
// RUN: not %{all} --check 2>&1 | sed -n 's/.*with --suppress: //p' > %t.txt
// RUN: %{all} --suppress %t.txt 2>&1 | FileCheck %s --check-prefix SILENT
// RUN: printf 'race kernel second\ndivision function first\nbounds\n* line findings.cu:1\n' > %t.txt
// RUN: %exits 1 %{all} --suppress %t.txt 2>&1 | grep -x 'ptxrt: the check found 2 errors and 1 note'

// RUN: printf 'race\nrace line findings.cu\n' > %t.txt
// RUN: %exits 2 %{all} --suppress %t.txt 2>&1 | grep -F ".txt:2: 'findings.cu' must be FILE:LINE"
// RUN: %exits 2 %{all} --suppress %t.none 2>&1 | grep -F 'No such file'
// RUN: echo race | %exits 2 %{all} --suppress /dev/stdin 2>&1 | grep -F 'it is a pipe'

// The high words are equal, which does not make a second finding.
// RUN: %exits 1 %run %t.ptx --kernel wide --block 2 --arg zeros:i64:1 --check 2>&1 \
// RUN:   | FileCheck %s --check-prefix WIDE --implicit-check-not "same value"
// WIDE: the check found 1 error and 0 notes
extern "C" __global__ void wide(long long *out) { *out = threadIdx.x; }

// To silence a race does not hide that its load got a value that nothing wrote.
// RUN: echo race > %t.txt
// RUN: %exits 1 %run %t.ptx --kernel early --block 64 --arg zeros:i32:64 --suppress %t.txt 2>&1 \
// RUN:   | grep -x 'ptxrt: the check found 1 error and 0 notes, and silenced 1'
extern "C" __global__ void early(int *out) {
  __shared__ int slots[128];
  slots[threadIdx.x] = 1;
  out[threadIdx.x] = slots[threadIdx.x + 32];
}

// Notes fail only under --strict.
// RUN: %run %t.ptx --kernel unused --block 64 --check 2>&1 | FileCheck %s --check-prefix UNUSED
// RUN: %exits 1 %run %t.ptx --kernel unused --block 64 --strict
// UNUSED: note: data race {{.*}}; the loaded value is never used
extern "C" __global__ void unused() {
  __shared__ __attribute__((aligned(8))) int pairs[128];
  pairs[threadIdx.x * 2] = 1;
  __syncthreads();
  pairs[threadIdx.x * 2 + 1] = 2;
  int used = 0;
  asm volatile("{ .reg .b32 dropped; ld.v2.b32 {%0, dropped}, [%1]; }"
               : "=r"(used)
               : "l"(pairs + (threadIdx.x ^ 1) * 2)
               : "memory");
  if (used != 1) {
    __trap();
  }
}

// RUN: %exits 1 %run %t.ptx --kernel overruns --block 4 --arg zeros:i32:4 --check 2>&1 \
// RUN:   | FileCheck %s --check-prefix OVERRUNS
// OVERRUNS: out of bounds: 4-byte load
// OVERRUNS: out of bounds: 4-byte store
// OVERRUNS: the check found 2 errors
extern "C" __global__ void overruns(int *out) {
  const int far = out[threadIdx.x + 4];
  out[threadIdx.x + 8] = far;
}

// RUN: %clean cached --block 64 --arg zeros:i32:64 --arg zeros:i32:64 --arg bool:true
// RUN: %finds cached --block 64 --arg zeros:i32:64 --arg zeros:i32:64 --arg bool:false
extern "C" __global__ void cached(int *written, const int *untouched, bool fixed) {
  written[threadIdx.x] = 1;
  __syncthreads();
  const int other = __ldg((fixed ? untouched : written) + (threadIdx.x ^ 1));
  __syncthreads();
  written[threadIdx.x] = other;
}
// cached: ld.global.nc may miss what this launch wrote

// RUN: %run %t.ptx --kernel normalise --arg list:f32:1.5,2,nan --find-nan 2>&1 | not grep .
// RUN: %exits 1 %run %t.ptx --kernel normalise --block 2 --arg list:f32:1.5,inf,nan --find-nan 2>&1 \
// RUN:   | FileCheck %s --check-prefix NAN --implicit-check-not "a NaN is"
extern "C" __global__ void normalise(float *values) {
  const float own = values[threadIdx.x];
  // NAN:      a NaN is made from the operands inf, inf
  // NAN-NEXT: thread [1,0,0], PTX line {{[0-9]+}}: div.rn.f32
  // NAN-NEXT: at {{.*}}findings.cu:[[@LINE+1]]
  const float share = own / values[1];
  values[2] += share * share;
}

// The compiler divides first and then selects, so the NaN counts only if it is selected.
// RUN: %run %t.ptx --kernel guarded --arg list:f32:0,0,0 --find-nan 2>&1 | not grep .
// RUN: %exits 1 %run %t.ptx --kernel guarded --arg list:f32:0,0,1 --find-nan 2>&1 \
// RUN:   | grep 'a NaN is made from the operands 0, 0'
extern "C" __global__ void guarded(float *values) {
  const float share = values[0] / values[1] * 2;
  values[0] = values[2] != 0 ? share : 1;
}
