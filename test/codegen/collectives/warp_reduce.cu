// With a constant full mask, a reduction is five shuffles and no branch, or one redux.sync.
// RUN: %compile --arch sm_75 | FileCheck %s --check-prefixes CHECK,SM75 --implicit-check-not shfl --implicit-check-not bra --implicit-check-not redux
// RUN: %compile --arch sm_80 | FileCheck %s --check-prefixes CHECK,SM80 --implicit-check-not shfl --implicit-check-not bra --implicit-check-not redux
#include <ptxrt/warp.hpp>

PTXRT_KERNEL void integers(int *cell) {
  *cell = ptxrt::warp_reduce(ptxrt::full_mask, *cell, ptxrt::op::min{});
}
// CHECK-LABEL:  .entry integers(
// SM75-COUNT-5: shfl.sync.bfly.b32
// SM80:         redux.sync.min.s32

PTXRT_KERNEL void doubles(double *cell) { *cell = ptxrt::warp_reduce(ptxrt::full_mask, *cell); }
// CHECK-LABEL:    .entry doubles(
// CHECK-COUNT-10: shfl.sync.bfly.b32

PTXRT_KERNEL void through_c(float *cell) {
  *cell = ptxrt_warp_reduce_add_f32(PTXRT_FULL_MASK, *cell);
}
// CHECK-LABEL:   .entry through_c(
// CHECK-COUNT-5: shfl.sync.bfly.b32

// A shuffle's test of its source is gone too.
PTXRT_KERNEL void shuffles(int *cell, unsigned delta) {
  *cell = ptxrt::shuffle_down(ptxrt::full_mask, *cell, delta);
}
// CHECK-LABEL: .entry shuffles(
// CHECK-NOT:   laneid
// CHECK:       shfl.sync.down.b32
