// --heap, --buffer and --stack set sizes, within the limits of the device.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
__global__ void allocate(size_t mebibytes) {
  void *volatile block = malloc(mebibytes << 20);
  printf("%s\n", block == nullptr ? "null" : "granted");
}
// DEFINE: %{allocate} = %run %t.ptx --kernel allocate --arg
// RUN: %{allocate} u64:48 | grep -x granted
// RUN: %{allocate} u64:65 | grep -x null
// RUN: %{allocate} u64:65 --heap 128MiB | grep -x granted
// RUN: %{allocate} u64:2 --heap 1M --buffer 64k | grep -x null
// RUN: %exits 2 %{allocate} u64:1 --heap 1023K 2>&1 | grep 'the heap must be from 1 MiB'
// RUN: %exits 2 %{allocate} u64:1 --buffer 65535 2>&1 | grep 'buffer must be from 64 KiB'
// RUN: %exits 2 %{allocate} u64:1 --heap lots 2>&1 | grep "ptxrt: --heap: 'lots' is not a size"

// A heap that the device has no room for matters only to a module that uses it.
// RUN: %exits 2 %{allocate} u64:1 --heap 500g 2>&1 | grep 'cannot allocate .* heap'
// RUN: %run %S/../Inputs/keep.ptx --kernel one --arg iota:u8:2 --heap 500g --dump 0 | count 2

__device__ __noinline__ int descend(int depth) {
  volatile int frame[16] = {1};
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}
__global__ void recurse(int depth) { printf("%d\n", descend(depth)); }
// RUN: %run %t.ptx --kernel recurse --arg i32:500 --stack 256K | grep -x 500
// RUN: %exits 1 %run %t.ptx --kernel recurse --arg i32:100000 2>&1 \
// RUN:   | grep 'overflowed its stack.*--stack gives each thread more'
// RUN: %exits 2 %run %t.ptx --kernel recurse --arg i32:1 --stack 1t 2>&1 \
// RUN:   | grep 'cannot give.*stack.*512 KiB of local memory.*--stack'
// RUN: %exits 2 %run %t.ptx --kernel recurse --arg i32:1 --stack 400K --device cpu 2>&1 \
// RUN:   | grep '270336 resident threads, and has no room for those 105600 MiB.*--stack'

// The heap leaves 1.5 of the CPU device's 80 GiB, and the automatic stack would take 2.06.
// RUN: %run %t.ptx --kernel recurse --arg i32:30 --heap 80384M --device cpu 2>&1 | FileCheck %s --match-full-lines
// CHECK:      ptxrt: memory is short, so each thread has a stack of 4096 bytes and not 8192: {{.*}}
// CHECK-NEXT: 30

// A GPU may report an overflow as a trap, so that gets the hint too, if the module can overflow.
__global__ void stop() { __builtin_trap(); }
// RUN: %exits 1 %run %t.ptx --kernel stop 2>&1 | grep 'trapped.*may have overflowed: --stack'
// RUN: echo '__global__ void stop() { __builtin_trap(); }' > %t.cu
// RUN: %exits 1 %run %t.cu --no-toolkit 2>&1 | FileCheck %s --check-prefix FLAT --implicit-check-not stack
// FLAT: trapped

// A bad free explains its own trap.
__global__ void stray() { free(reinterpret_cast<void *>(16)); }
// RUN: %exits 1 %run %t.ptx --kernel stray 2>&1 | FileCheck %s --check-prefix FLAT --implicit-check-not stack
