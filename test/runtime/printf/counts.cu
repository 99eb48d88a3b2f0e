// A full warp's call takes one atomic and one system fence, and sends at most 4 bytes a line beyond
// its arguments. A string's argument is its pointer and its characters. Calls with literal formats
// also stay within their instructions and stores.
// REQUIRES: cpu-device
// RUN: %run %kernel --stats --grid 8 --block 64 --kernel numbers --kernel string --kernel constant \
// RUN:   2> %t > /dev/null
// RUN: FileCheck %s < %t
// RUN: awk '/bytes written to host memory/ { print $6 / 512 }' %t | paste -s - > %t.bytes
// RUN: awk '{ exit !($1 > 16 && $1 <= 16 + 4 && $2 > 5 && $2 <= 8 + 5 + 4 && $3 > 0 && $3 <= 4) }' %t.bytes
// RUN: awk '/^  instructions/ { print $2 / 512 }' %t | paste -s - | awk '{ exit !($1 <= 150 && $2 <= 400 && $3 <= 120 && $3 > 0) }'

// JSON names the kernel, and yet only threads that print store to host memory.
// RUN: %run %kernel --stats --grid 8 --block 64 --kernel numbers --json --only-block 3 2>&1 > %t.json \
// RUN:   | grep 'stores to host memory  *16 '
// RUN: grep -c '"kernel": *"numbers"' %t.json | grep -x 64

// CHECK-LABEL: stats of kernel 'numbers', 16 warps
// CHECK:       global atomics 16 1.00 a warp
// CHECK:       of system scope 16 1.00 a warp
// CHECK:       stores to host memory 112 7.00 a warp
PTXRT_KERNEL void numbers() { printf("block %d thread %d x=%f\n", blockIdx.x, threadIdx.x, 0.5); }

// These two formats have 64 characters, and a string of five needs the most padding.

// CHECK-LABEL: stats of kernel 'string', 16 warps
// CHECK:       global atomics 16 1.00 a warp
// CHECK:       of system scope 16 1.00 a warp
PTXRT_KERNEL void string() {
  printf("this format is as long as the bound allows, and then says: %-2s\n",
         threadIdx.x % 2 == 0 ? "ready" : "stuck");
}

// CHECK-LABEL: stats of kernel 'constant', 16 warps
// CHECK:       global atomics 16 1.00 a warp
// CHECK:       of system scope 16 1.00 a warp
PTXRT_KERNEL void constant() {
  printf("this format is as long as the bound allows, and has no argument\n");
}
