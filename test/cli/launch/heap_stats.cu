// --heap-stats prints what the heap holds, and checks its metadata.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
// DEFINE: %{run} = %run %t.ptx --heap 4M --kernel

// RUN: %{run} hold --block 40 --heap-stats 2>&1 | FileCheck %s --match-full-lines
PTXRT_KERNEL void hold() {
  void *volatile freed = malloc(64);
  void *volatile kept = malloc(threadIdx.x == 0 ? 1 << 20 : 30);
  void *volatile too_large = malloc(threadIdx.x < 3 ? 1 << 30 : 0);
  free(freed);
}
// CHECK:      ptxrt: malloc returned null, because the heap of 4 MiB had no room; raise it with --heap{{$}}
// CHECK-NEXT: ptxrt: heap: [[#1048576 + mul(39,32)]] bytes live, [[#]] bytes free, largest free run [[#]] bytes, 3 failed request(s)
// CHECK-NEXT: ptxrt: class of 32 bytes: 39 live block(s) in {{[12]}} slab(s)
// CHECK:      ptxrt: larger: 1 live block(s) in 1048576 bytes
// CHECK-NOT:  {{.+}}

// The loader explains a null once, even to a module with no ring, and after a fault. Only one
// thread tells the host.
// RUN: %exits 1 %{run} use_null --grid 64 --block 64 2>&1 | FileCheck %s --check-prefix NULL
PTXRT_KERNEL void use_null() { *static_cast<volatile int *>(malloc(1 << 30)) = 1; }
// NULL:      ptxrt: malloc returned null, {{.*}} --heap
// NULL-NEXT: ptxrt: kernel 'use_null' used a bad address
// NULL-NOT:  returned null

// RUN: %if cpu-device %{ %{run} hold --grid 64 --block 64 --stats 2>&1 | grep 'to host memory  *8 ' %}

// A stray store damages the metadata, and the audit says so.
// RUN: %exits 1 %{run} corrupt --heap-stats 2>&1 | FileCheck %s --check-prefix DAMAGE
#ifndef NO_STATE
#include <ptxrt/detail/abi/state.hpp>
extern "C" __device__ ptxrt::abi::module_state ptxrt_state;

PTXRT_KERNEL void corrupt() {
  const ptxrt::abi::heap_state &heap = ptxrt_state.heap;
  const size_t page = (static_cast<char *>(malloc(16)) - heap.pages) >> heap.page_shift;
  heap.freed_slots[page * heap.slot_words()] = 1;
}
#endif
// DAMAGE: ptxrt: damage: {{.+}}
// DAMAGE: ptxrt: the heap's metadata is damaged

// RUN: %run %S/../Inputs/keep.ptx --kernel one --arg iota:u8:2 --heap-stats 2>&1 | grep 'no kernel uses it'
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o %t.driver.ptx -- -DNO_STATE
// DEFINE: %{driver} = %exits 2 %run %t.driver.ptx --runtime driver --kernel hold
// RUN: %{driver} --heap-stats 2>&1 | grep "heap-stats needs ptxrt's heap"
// RUN: %{driver} --heap-check 2>&1 | grep "cannot check the heap of .*: it uses NVIDIA's"
