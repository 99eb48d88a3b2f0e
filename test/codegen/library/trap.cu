// A system fence comes before each trap, so that the host sees what the thread has printed.
// RUN: %compile | FileCheck %s
PTXRT_KERNEL void traps() { ptxrt_trap(); }
// CHECK-LABEL: .entry traps(
// CHECK:       fence.acq_rel.sys;
// CHECK-NOT:   ret
// CHECK:       trap;

// A failed assert logs a record, and then traps. Several share one writer.
PTXRT_KERNEL void asserts(int n, int m) {
  assert(n > 0);
  assert(m > 0);
}
// CHECK-LABEL: .entry asserts(
// CHECK:       call.uni ptxrt_ring_site_assert
// CHECK:       .func ptxrt_ring_site_assert
// CHECK:       bar.warp.sync
// CHECK:       fence.acq_rel.sys;
// CHECK:       trap;
