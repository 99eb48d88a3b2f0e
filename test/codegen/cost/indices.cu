// Each index function is one mov, even at -O0, where nothing else is inlined.
// RUN: %compile | FileCheck %s --implicit-check-not call --implicit-check-not .func
// RUN: %compile --runtime driver | FileCheck %s --implicit-check-not call --implicit-check-not .func
// RUN: %compile -O0 | not grep -E 'call|[.]func'

PTXRT_KERNEL void thread_idx_x(unsigned *out) { *out = ptxrt_thread_idx_x(); }
// CHECK-LABEL: .entry thread_idx_x(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %tid.x;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void thread_idx_y(unsigned *out) { *out = ptxrt_thread_idx_y(); }
// CHECK-LABEL: .entry thread_idx_y(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %tid.y;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void thread_idx_z(unsigned *out) { *out = ptxrt_thread_idx_z(); }
// CHECK-LABEL: .entry thread_idx_z(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %tid.z;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_idx_x(unsigned *out) { *out = ptxrt_block_idx_x(); }
// CHECK-LABEL: .entry block_idx_x(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ctaid.x;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_idx_y(unsigned *out) { *out = ptxrt_block_idx_y(); }
// CHECK-LABEL: .entry block_idx_y(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ctaid.y;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_idx_z(unsigned *out) { *out = ptxrt_block_idx_z(); }
// CHECK-LABEL: .entry block_idx_z(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ctaid.z;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_dim_x(unsigned *out) { *out = ptxrt_block_dim_x(); }
// CHECK-LABEL: .entry block_dim_x(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ntid.x;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_dim_y(unsigned *out) { *out = ptxrt_block_dim_y(); }
// CHECK-LABEL: .entry block_dim_y(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ntid.y;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void block_dim_z(unsigned *out) { *out = ptxrt_block_dim_z(); }
// CHECK-LABEL: .entry block_dim_z(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %ntid.z;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void grid_dim_x(unsigned *out) { *out = ptxrt_grid_dim_x(); }
// CHECK-LABEL: .entry grid_dim_x(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %nctaid.x;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void grid_dim_y(unsigned *out) { *out = ptxrt_grid_dim_y(); }
// CHECK-LABEL: .entry grid_dim_y(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %nctaid.y;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;

PTXRT_KERNEL void grid_dim_z(unsigned *out) { *out = ptxrt_grid_dim_z(); }
// CHECK-LABEL: .entry grid_dim_z(
// CHECK:       cvta.to.global
// CHECK-NEXT:  mov.u32 [[R:%r[0-9]+]], %nctaid.z;
// CHECK-NEXT:  st.global.b32 {{.*}}, [[R]];
// CHECK-NEXT:  ret;
