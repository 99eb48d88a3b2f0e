// With PTXRT_CHECK_BOUNDS, a bad key, id or shape fails like an assert, even under NDEBUG.
// DEFINE: %{touch} = %run %kernel --arg zeros:f32:12 --kernel
// RUN: %{touch} by_key --arg i64:3 --arg i64:2 --dump 0 | tail -1 | grep -x 1
// RUN: %exits 1 %{touch} by_key --arg i64:4 --arg i64:0 2>&1 | FileCheck %s -DKEY='(4, 0)'
// RUN: %exits 1 %{touch} by_key --arg i64:0 --arg i64:-9223372036854775808 2>&1 | FileCheck %s -DKEY='(0, -9223372036854775808)'
// RUN: %exits 1 %{touch} by_id --arg i64:12 2>&1 | FileCheck %s --check-prefix ID
// RUN: %exits 1 %{touch} by_copy --arg i64:3 2>&1 | FileCheck %s --check-prefix COPY
// RUN: %exits 1 %{touch} by_shape --arg i64:-1 2>&1 | FileCheck %s --check-prefix SHAPE
#define NDEBUG
#define PTXRT_CHECK_BOUNDS
#include <ptxrt/ptxrt.hpp>

using plane = ptxrt::grid_view<2, ptxrt::aggregate<float>>;

PTXRT_KERNEL void by_key(float *cells, int64_t x, int64_t y) {
  plane(cells, {4, 3}).get<0>({x, y}) = 1;
  // CHECK: grid_bounds.cu:[[@LINE-1]]: by_key: block: [0,0,0], thread: [0,0,0] Assertion `key [[KEY]] is inside shape (4, 3)` failed.
}

PTXRT_KERNEL void by_id(float *cells, int64_t id) {
  plane(cells, {4, 3}).set(id, {1});
  // ID: grid_bounds.cu:[[@LINE-1]]: {{.*}} `linear id 12 is below storage size 12` failed.
}

PTXRT_KERNEL void by_copy(float *cells, int64_t y) {
  plane(cells, {4, 3}).set({0, 0}, plane(cells, {2, 3}), {1, y});
  // COPY: grid_bounds.cu:[[@LINE-1]]: {{.*}} `key (1, 3) is inside shape (2, 3)` failed.
}

PTXRT_KERNEL void by_shape(float *cells, int64_t y) {
  cells[0] = static_cast<float>(plane(cells, {4, y}).size());
  // SHAPE: grid_bounds.cu:[[@LINE-1]]: {{.*}} `shape (4, -1) is not negative, and its size is at most 281474976710656` failed.
}
