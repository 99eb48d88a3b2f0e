// PTXRT_CPU_CHECK in a program on the driver API: cases that need calls from the host.
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o %t.ptx
// DEFINE: %{client} = %on_cpu_driver PTXRT_CPU_CHECK=1 %python %S/Inputs/checked_client.py %t.ptx
// RUN: %{client} 2>&1 | FileCheck %s --implicit-check-not 'check of kernel'
#include <ptxrt/atomic.hpp>

using ptxrt::order;
using ptxrt::scope;

PTXRT_KERNEL void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }

// A memset and a copy from the host initialise memory. A copy on the device copies the shadow.
// CHECK-LABEL: {{^}}initialised: 0
// CHECK: check of kernel 'copy': a value that nothing wrote reaches global memory
// CHECK-NEXT: thread [3,0,0]
// CHECK: uninitialised: 999
// CHECK: check of kernel 'copy': use after free: 4-byte load at {{.*}}, at offset 0 of a 16-byte allocation that was freed
// CHECK: freed: 700

/// Two streams update one cell, one after the other. Each kernel waits until the other is done.
PTXRT_KERNEL void update_in_order(int *cell, int *ticket, long mine, long is_ordered) {
  while (ptxrt::atomic_load<order::acquire, scope::device>(ticket) != mine) {
  }
  *cell += 1;
  if (is_ordered != 0) {
    __threadfence();
  }
  atomicAdd(ticket, 1);
  while (atomicAdd(ticket, 0) != 2) {
  }
}
// CHECK: streams in order: 0
// CHECK: check of kernel 'update_in_order': data race in global memory
// CHECK: check of kernel 'update_in_order': data race in global memory
// CHECK: streams that race: 999

/// Sends a word to the host, raises a flag, and waits for an answer. That is no deadlock.
PTXRT_KERNEL void tell_host(int *mapped, long reaches_host) {
  mapped[0] = 42;
  reaches_host != 0 ? __threadfence_system() : __threadfence();
  ptxrt::atomic_store<order::relaxed, scope::system>(&mapped[1], 1);
  while (ptxrt::atomic_load<order::relaxed, scope::system>(&mapped[2]) == 0) {
  }
}
// CHECK: system fence: 42 at the flag, 42 later, 0
// CHECK: device fence: 0 at the flag, 42 later, 0
